// The entries of a scene: placing new ones, and reading them out.

export const entries = document.getElementById("entries");
export const story = new URLSearchParams(location.search).has("story");
export const watching = document.getElementById("main").matches(".watching");
export const seqOf = (item) => Number(item.dataset.seq ?? item.id.slice(1));

// Posts, lines and step blocks. The block of a step that is under way is the last.
export const items = () => [...document.querySelectorAll("#entries > [data-changed], #live > .step")];

// A push is the same for every page of the scene, whichever part of it that page shows.
function belongsHere(article) {
  const first = Number(document.getElementById("earlier").dataset.first);
  const after = Number(entries.dataset.after ?? Infinity);
  return seqOf(article) >= first && seqOf(article) < after && (!story || "story" in article.dataset);
}

// A push and an answer may cross. The later change wins, and then the copy that has its secrets.
function supersedes(fresh, old) {
  const later = fresh.dataset.changed - old.dataset.changed;
  return later > 0 || (later === 0 && "private" in fresh.dataset && !("private" in old.dataset));
}

// Returns the entries that are new to the page.
export function place(articles) {
  const added = [];
  for (const article of articles) {
    const old = document.getElementById(article.id);
    if (old && !supersedes(article, old)) continue;
    if (!belongsHere(article)) old?.remove();
    else if (old && seqOf(old) === seqOf(article)) old.replaceWith(article);
    else {
      old?.remove();
      const earlier = [...entries.children].findLast((item) => item.dataset.changed && seqOf(item) < seqOf(article));
      if (earlier) earlier.after(article);
      else entries.prepend(article);
      added.push(article);
    }
    if (old?.querySelector(".fold[open]")) article.querySelector(".fold").open = true;
  }
  return added;
}

export function announce(article) {
  const announcer = document.getElementById("announcer");
  // biome-ignore lint/performance/useDomNodeTextContent: only what is on show is read aloud.
  const line = Object.assign(document.createElement("p"), { textContent: article.innerText.trim().slice(0, 400) });
  announcer.append(line);
  while (announcer.childElementCount > 8) announcer.firstElementChild.remove();
}
