// The entries of a scene: placing new ones, and reading them out.
import { morph } from "./morph.js";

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
  return seqOf(article) >= first && seqOf(article) < after;
}

// A push and an answer may cross. The later change wins, and then the copy that has its secrets.
function supersedes(fresh, old) {
  const later = fresh.dataset.changed - old.dataset.changed;
  return later > 0 || (later === 0 && "private" in fresh.dataset && !("private" in old.dataset));
}

// Each remark goes under the post that it answers, after the earlier ones, if that post is on the page.
function tuckRemarks() {
  const remarks = [...entries.querySelectorAll(":scope > [data-answers]")].sort((a, b) => seqOf(a) - seqOf(b));
  const lastUnder = new Map();
  for (const remark of remarks) {
    const post = document.getElementById(`e${remark.dataset.answers}`)?.closest("#entries > :not([hidden])");
    remark.classList.toggle("under", Boolean(post));
    if (!post) continue;
    const above = lastUnder.get(post) ?? post;
    const between = above.nextElementSibling?.id === "unread" ? above.nextElementSibling : above;
    if (between.nextElementSibling !== remark) above.after(remark);
    lastUnder.set(post, remark);
  }
}

// Returns the entries that are new to the page.
export function place(articles) {
  const added = [];
  for (const article of articles) {
    const old = document.getElementById(article.id);
    if (old && !supersedes(article, old)) continue;
    // A block does not fold until its reader has been past it on an earlier visit.
    if (article.matches(".step") && seqOf(article) > entries.dataset.read) article.classList.add("unread");
    if (!belongsHere(article)) old?.remove();
    // A reaction must not shut a spoiler or a menu, or take the focus away.
    else if (old && seqOf(old) === seqOf(article)) morph(old, article);
    else {
      if (old?.querySelector(".fold[open]")) article.querySelector(".fold").open = true;
      old?.remove();
      const earlier = [...entries.children].findLast((item) => item.dataset.changed && seqOf(item) < seqOf(article));
      if (earlier) earlier.after(article);
      else entries.prepend(article);
      added.push(article);
    }
  }
  tuckRemarks();
  return added;
}

export function announce(article) {
  const announcer = document.getElementById("announcer");
  // biome-ignore lint/performance/useDomNodeTextContent: only what is on show is read aloud.
  const line = Object.assign(document.createElement("p"), { textContent: article.innerText.trim().slice(0, 400) });
  announcer.append(line);
  while (announcer.childElementCount > 8) announcer.firstElementChild.remove();
}
