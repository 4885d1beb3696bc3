// The list of drafts: copying a text, and adding the drafts that only this device holds.

import { copies, drop, upload } from "./draft-store.js";
import { copy } from "./site.js";

const list = document.getElementById("drafts");

document.addEventListener("click", ({ target }) => {
  if (target.matches(".draft-part button")) copy(target, target.closest(".draft-part").lastElementChild.textContent);
});

function show(held, isGone) {
  const tile = document.getElementById("on-device").content.firstElementChild.cloneNode(true);
  const [blank, link, question] = [".draft-part", "a", "form"].map((part) => tile.querySelector(part));
  const labels = { ...Object.fromEntries(held.labels ?? []), ...JSON.parse(document.getElementById("labels").text) };
  const parts = held.fields
    .filter(([name, text]) => Object.hasOwn(labels, name) && text.trim())
    .map(([name, text]) => {
      const part = blank.cloneNode(true);
      part.querySelector(".hint").textContent = labels[name];
      part.lastElementChild.textContent = text;
      return part;
    });
  if (!parts.length) return;
  // The server may have got these very words, and only its answer was lost.
  const words = (within) => [...within].map((part) => part.lastElementChild.textContent.trim()).join();
  if ([...list.children].some((other) => words(other.querySelectorAll(".draft-part")) === words(parts))) {
    return drop(held);
  }
  blank.replaceWith(...parts);
  if (held.title) tile.querySelector("h2").textContent = held.title;
  if (isGone) link.remove();
  else link.href = held.page ?? held.home;
  tile.querySelector("[data-ask]").onclick = () => (question.hidden = !question.hidden);
  question.onsubmit = (event) => {
    event.preventDefault();
    drop(held);
    tile.remove();
  };
  list.prepend(tile);
}

// What the server takes is then in its own list, and on every device.
async function addThisDevice() {
  let taken = false;
  for (const held of copies().filter(({ edited }) => edited)) {
    const status = await upload(held);
    if (status === 200) taken = true;
    else if (status !== 410) show(held, status === 404);
  }
  if (taken) location.reload();
}

if (list) addThisDevice();
