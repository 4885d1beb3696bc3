// The reading position: what the reader is looking at stays still while the page changes.

const panel = document.getElementById("now");

export const panelIsBeside = () => getComputedStyle(panel).position === "sticky";

function inView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

export function keepingPosition(change) {
  const focused = document.activeElement.closest("main form");
  const candidates = [focused, ...document.querySelectorAll("#entries > article, #now, #composer")];
  const scrollsWithPage = (element) => !(panel.contains(element) && panelIsBeside());
  const anchor = candidates.find((element) => element && inView(element) && scrollsWithPage(element));
  const id = anchor?.getAttribute("id");
  const before = anchor?.getBoundingClientRect().top;
  change();
  const after = id && document.getElementById(id)?.getBoundingClientRect().top;
  if (typeof after === "number") scrollBy(0, after - before);
}

// On a wide screen, one who is at the end of the story and playing in the panel stays at the end.
export function followsTheEnd() {
  const { bottom } = document.getElementById("entries").getBoundingClientRect();
  const writing = document.activeElement.closest("#composer");
  return bottom > 0 && bottom <= innerHeight + 2 && panelIsBeside() && !writing;
}
