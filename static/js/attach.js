// Pictures that are pasted, dropped or chosen. Each is sent at once, and is then a line of the text.
//
// The text is all there is to keep: the list under it is drawn from it, so a draft brings its pictures back.

import { csrfToken } from "./requests.js";

const PICTURE = /!\[([^[\]\n]*)\]\((\/pictures\/[\w-]+\/)\)/g;
const template = document.getElementById("attaching");
let queue = Promise.resolve(); // One at a time, so that the pages of a letter stay in order.

const scopeOf = (element) => element.closest(".field:has(.attached), form");
const listOf = (field) => template && field.matches?.("[data-prose]") && scopeOf(field).querySelector(".attached");

function newRow(list, state) {
  const row = document.importNode(template.content.firstElementChild, true);
  row.dataset.state = state;
  return list.appendChild(row);
}

function rewrite(field, address, markup) {
  field.value = field.value.replace(PICTURE, (old, _description, each) => (each === address ? markup : old));
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function rowFor(list, field, address) {
  const row = newRow(list, "placed");
  Object.assign(row, { field, address });
  row.querySelector("img").src = address;
  row.querySelector("button").onclick = () => rewrite(field, address, "");
  row.querySelector("input").oninput = ({ target }) =>
    rewrite(field, address, `![${target.value.replaceAll("[", "(").replaceAll("]", ")")}](${address})`);
  // Enter here must not send the post.
  row.querySelector("input").onkeydown = (event) => event.key === "Enter" && event.preventDefault();
  return row;
}

function listPictures(field) {
  const list = listOf(field);
  if (!list) return;
  const rows = [...list.children].filter((row) => row.field === field);
  const described = new Map(
    [...field.value.matchAll(PICTURE)].map(([, description, address]) => [address, description]),
  );
  for (const row of rows) if (!described.has(row.address)) row.remove();
  for (const [address, description] of described) {
    const input = (rows.find((row) => row.address === address) ?? rowFor(list, field, address)).querySelector("input");
    if (input !== document.activeElement) input.value = description;
  }
}

// Its writer may have gone on typing, so it goes after their line and the pictures under that.
function place(field, markup) {
  const [restOfLine] = field.value.slice(field.selectionEnd).match(/^.*(\n!\[.*\]\(\/pictures\/.*\)$)*/m);
  const lineEnd = field.selectionEnd + restOfLine.length;
  const before = field.value.slice(0, lineEnd);
  const gap = before && !before.endsWith("\n") ? "\n" : "";
  const isTyping = document.activeElement === field && gap;
  field.setRangeText(`${gap}${markup}\n`, lineEnd, lineEnd, isTyping ? "preserve" : "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function send(field, file) {
  const list = listOf(field);
  const row = newRow(list, "sending");
  const request = new XMLHttpRequest();
  const { url, mostBytes, tooLarge, failed, wait } = template.dataset;

  function end(error) {
    row.dataset.state = "failed";
    row.querySelector(".error").textContent = error;
    if (!error) row.remove();
    if (!list.querySelector("[data-state=sending]")) for (const each of field.form.elements) each.setCustomValidity("");
  }

  row.querySelector("button").onclick = () => {
    request.abort();
    end("");
  };
  if (file.size > Number(mostBytes)) return end(tooLarge);
  field.setCustomValidity(wait);
  const progress = row.querySelector("progress");
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.upload.onload = () => progress.removeAttribute("value"); // The server has yet to redraw it.
  request.onerror = () => end(failed);
  request.onload = () => {
    const isWorded = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
    if (request.status !== 200) return end(isWorded ? request.responseText : failed);
    end("");
    place(field, request.responseText);
  };
  const body = new FormData();
  body.set("csrfmiddlewaretoken", csrfToken());
  body.set("upload", file);
  queue = queue.then(() => {
    if (!row.isConnected) return null;
    request.open("POST", url);
    request.setRequestHeader("HX-Request", "true");
    request.send(body);
    return new Promise((resolve) => (request.onloadend = resolve));
  });
}

export function choosePictures(field) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  chooser.accept = template.dataset.accept;
  chooser.onchange = () => {
    for (const file of chooser.files) send(field, file);
  };
  chooser.click();
}

function take(event, { files }) {
  if (!files.length || !listOf(event.target)) return;
  event.preventDefault();
  for (const file of files) send(event.target, file);
}

// A word processor offers a picture of what was copied beside its text, and the text is what is meant.
document.addEventListener("paste", (event) => {
  const data = event.clipboardData;
  if (!(data.types.includes("text/html") && data.getData("text/plain").trim())) take(event, data);
});
document.addEventListener("drop", (event) => take(event, event.dataTransfer));
document.addEventListener("dragover", (event) => {
  if (listOf(event.target) && event.dataTransfer.types.includes("Files")) event.preventDefault();
});

const listAll = (within) => within.querySelectorAll("[data-prose]").forEach(listPictures);
document.addEventListener("input", ({ target }) => listPictures(target));
document.addEventListener("refreshed", ({ target }) => listAll(target), { capture: true });
listAll(document);
