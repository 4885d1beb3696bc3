// The page that stands in for one that did not load. It edits the drafts that are kept on this device.

const ASIDES = ["ooc", "gm_note"];
const main = document.querySelector("main");
const isHere = (address) => (location.pathname + location.search).startsWith(address);

function stored(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function read(key) {
  try {
    const draft = JSON.parse(stored(key));
    return draft.fields.every(Array.isArray) ? draft : null;
  } catch {
    return null;
  }
}

// Those of the scene that was asked for, or else all, and only of whoever is signed in.
function heldDrafts(proseNames) {
  const user = stored("user");
  if (!user) return [];
  const held = Object.keys(localStorage)
    .sort()
    .flatMap((key) => {
      const [, owner, scene, form] = key.match(/^draft (\d+) (\S+) (.+)$/) ?? [];
      const draft = owner === user ? read(key) : null;
      const names = [...proseNames, ...(draft?.labels ?? []).map(([name]) => name)];
      const hasWords = draft?.fields.some(([name, text]) => text && names.includes(name));
      return hasWords ? [{ key, scene: draft.page ?? scene, form, draft }] : [];
    });
  const here = held.filter(({ scene }) => isHere(scene));
  return here.length ? here : held;
}

// `edited` tells the scene's page that the server has not seen this text.
function save({ key, draft }, { name, value }) {
  const latest = read(key) ?? draft; // Another tab may have changed the rest, or sent it.
  const fields = latest.fields.some(([other]) => other === name)
    ? latest.fields.map((field) => (field[0] === name ? [name, value] : field))
    : [...latest.fields, [name, value]];
  try {
    localStorage.setItem(key, JSON.stringify({ ...latest, fields, edited: true, tab: undefined }));
    return true;
  } catch {
    return false;
  }
}

function editor(blank, held) {
  const box = blank.cloneNode(true);
  const [link, status, error] = ["a", "[role=status]", ".error"].map((part) => box.querySelector(part));
  const heading = box.querySelector(`[data-when=${held.form === "post" ? "post" : "move"}]`);
  if (held.draft.page && held.draft.title) heading.textContent = held.draft.title;
  heading.parentNode.replaceChildren(heading);
  // The page has the commonest fields, and a draft names any other that it holds.
  for (const [name, label] of held.draft.labels ?? []) {
    if ([...box.querySelectorAll("textarea")].some((field) => field.name === name)) continue;
    if (!held.draft.fields.some(([other, text]) => other === name && text)) continue;
    const field = Object.assign(document.createElement("textarea"), { name, rows: 2 });
    const wrapper = Object.assign(document.createElement("label"), { className: "field" });
    wrapper.append(label, field);
    box.querySelector(".buttons").before(wrapper);
  }
  if (isHere(held.scene)) link.remove();
  else link.href = held.scene;
  const texts = new Map(held.draft.fields);
  for (const field of box.querySelectorAll("textarea")) {
    const wanted = ASIDES.includes(field.name) ? texts.get(field.name) : texts.has(field.name);
    if (wanted) field.value = texts.get(field.name);
    else field.closest("label").remove();
  }
  box.addEventListener("input", ({ target }) => {
    const saved = save(held, target);
    status.hidden = !saved;
    error.hidden = saved;
  });
  return box;
}

// Opened by its own address, this page would only ever reload itself.
const tryAgain = () => (location.pathname === "/offline/" ? location.assign("/") : location.reload());

function draw() {
  const wanted = stored("language") ?? navigator.language.slice(0, 2);
  const templates = [...document.querySelectorAll("template")];
  const { lang, content } = templates.find((template) => template.lang === wanted) ?? templates[0];
  const page = document.importNode(content, true);
  const blank = page.querySelector("[data-draft]");
  const drafts = heldDrafts([...blank.querySelectorAll("textarea")].map(({ name }) => name));
  blank.replaceWith(...drafts.map((held) => editor(blank, held)));
  page.querySelector(`[data-when=${drafts.length ? "none" : "some"}]`).remove();
  page.querySelector("button").addEventListener("click", tryAgain);
  document.title = `${page.querySelector("h1").textContent} · ${page.querySelector(".eyebrow").textContent}`;
  document.documentElement.lang = lang;
  main.replaceChildren(page);
}

document.documentElement.dataset.theme = document.cookie.match(/(?:^|; )theme=(\w+)/)?.[1] ?? "auto";
draw();
addEventListener("storage", ({ key }) => (key === "user" || key === null) && draw());
// Someone who is writing is not interrupted.
addEventListener("online", () => main.querySelector("textarea") || tryAgain());
