// Brings an element up to date in place, so that focus, caret and typed text all stay.

const THE_USERS = new Set(["open", "checked", "selected", "data-sending"]);
const CONTROLS = "textarea, select, input:not([type=hidden])";

// For each form, the names of the fields that its user has changed since it was last sent.
const touched = new WeakMap();

export function touch({ form, name }) {
  if (form) touched.set(form, (touched.get(form) ?? new Set()).add(name));
}

export const untouch = (form) => touched.delete(form);
export const isTouched = (form) => touched.has(form);
document.addEventListener("input", ({ target }) => touch(target));

// In a card or a form marked so, a field that its user has left alone follows the server.
function follow(control, fresh) {
  if (!control.form?.matches(".card, [data-follows]") || touched.get(control.form)?.has(control.name)) return;
  if (control.matches("[type=checkbox], [type=radio]")) control.checked = fresh.checked;
  else if (control.value !== fresh.value) control.value = fresh.value;
  if (control.matches("textarea")) control.defaultValue = fresh.value;
}

// Someone in mid-decision keeps the version that they began with, and so is told what has changed.
const keepsVersion = (field) => field.value && (touched.has(field.form) || "decides" in field.form.dataset);

const inUntouchedCard = (node) => node.closest(".card") && !touched.has(node.closest(".card"));

// A card that has been left alone here follows another device's draft, and so takes its key too.
function takeDraft(card, fresh) {
  if (!fresh.elements.draft_revisions?.value) return;
  for (const name of ["key", "draft_revisions"]) card.elements[name].value = fresh.elements[name].value;
}

function identity(element) {
  const picks = element.matches("option, [type=checkbox], [type=radio]");
  const control = element.matches("label") ? element.querySelector("[name]") : element;
  const kind = element.getAttribute("id") ?? element.classList[0];
  return [element.nodeName, kind, control?.getAttribute("name"), picks && element.value].join();
}

function copyAttributes(node, fresh) {
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    // An element that was made focusable to hold the focus would lose it along with its tabindex.
    if (THE_USERS.has(name) || (name === "tabindex" && node === document.activeElement)) continue;
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
    else if (node.getAttribute(name) !== fresh.getAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
  }
}

// `mustStay` is asked about each element that is gone.
export function morph(node, fresh, options = {}) {
  if (node.matches("select")) {
    const { value } = fresh;
    morphChildren(node, fresh, options);
    return follow(node, { value });
  }
  if (node.matches(CONTROLS)) return follow(node, fresh);
  // What a field holds is not among its attributes, so a region that has fields is always gone through.
  if (node.isEqualNode(fresh) && !node.querySelector(CONTROLS)) return;
  // A form keeps its one-time key until it is sent, and its refusal until it is sent again.
  if (node.matches("[name=key], [name=draft_revisions]")) return;
  if (node.matches("form [role=alert]")) return;
  if (node.matches("[data-keep]") && !inUntouchedCard(node)) return;
  if (node.matches("[name=version]") && keepsVersion(node)) return;
  if (node.matches("form.closed")) node.querySelector("[role=alert]").textContent = ""; // It is offered again.
  if (node.matches(".card") && !touched.has(node)) takeDraft(node, fresh);
  copyAttributes(node, fresh);
  morphChildren(node, fresh, options);
}

function morphChildren(node, fresh, options) {
  // Only elements are matched; the text between them is put in anew.
  for (const child of [...node.childNodes]) if (child.nodeType !== Node.ELEMENT_NODE) child.remove();
  const waiting = [...node.children];
  const pairs = [...fresh.childNodes].map((child) => {
    const index =
      child.nodeType === Node.ELEMENT_NODE ? waiting.findIndex((old) => identity(old) === identity(child)) : -1;
    return [index < 0 ? null : waiting.splice(index, 1)[0], child];
  });
  if (!node.matches("[data-grows]")) for (const old of waiting) if (!options.mustStay?.(old)) old.remove();
  let previous = null;
  for (const [old, child] of pairs) {
    const placed = old ?? child;
    const inOrder = old && (!previous || previous.compareDocumentPosition(old) & Node.DOCUMENT_POSITION_FOLLOWING);
    // Moving a node would blur it, so one that has the focus stays where it is.
    if (!inOrder && !placed.contains(document.activeElement)) {
      if (previous) previous.after(placed);
      else node.prepend(placed);
    }
    if (old) morph(old, child, options);
    previous = placed;
  }
}

// For a part that is marked `data-keep`, as it has a source of its own.
export function refill(node, fragment) {
  morphChildren(node, fragment, {});
  return node;
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return document.importNode(template.content, true);
}
