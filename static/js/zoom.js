// Zooming a picture by pinch, wheel, double tap or button. Panning is the browser's own scrolling.

const MOST = 16;

export function zoomable(frame) {
  const [view, sheet] = [".zoom-view", ".zoom-sheet"].map((part) => frame.querySelector(part));
  let scale = 1;

  function fittingWidth() {
    const picture = sheet.querySelector("img");
    const [width, height] = ["width", "height"].map((side) => Number(picture.getAttribute(side)));
    return Math.floor(Math.min(view.offsetWidth, (view.offsetHeight * width) / height));
  }

  // What is under the point stays under it.
  function zoomTo(wanted, { x, y } = middle()) {
    const before = sheet.getBoundingClientRect();
    scale = Math.min(MOST, Math.max(1, wanted));
    sheet.style.width = `${fittingWidth() * scale}px`;
    const after = sheet.getBoundingClientRect();
    const grown = after.width / before.width;
    view.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
    if (after.width * devicePixelRatio > sheet.querySelector("img").getAttribute("width")) sharpen();
  }

  function middle() {
    const { left, top, width, height } = view.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  // The smaller file stays on show until the whole one has come.
  function sharpen() {
    const [picture, { whole }] = [sheet.querySelector("img"), frame.dataset];
    if (!whole) return;
    delete frame.dataset.whole;
    Object.assign(new Image(), { src: whole, onload: () => (picture.src = whole) });
  }

  frame.addEventListener("click", ({ target }) => target.dataset.zoom && zoomTo(scale * target.dataset.zoom));
  view.addEventListener("dblclick", (event) => zoomTo(scale > 3 ? 1 : scale * 2, event));
  view.addEventListener("wheel", (event) => {
    // In a page the bare wheel scrolls. A touchpad's pinch comes as a wheel with Ctrl.
    if (!event.ctrlKey && !frame.matches("dialog")) return;
    event.preventDefault();
    zoomTo(scale * Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), event);
  });
  followPinch(view, (factor, point) => zoomTo(scale * factor, point));
  followDrag(view);
  new ResizeObserver(() => view.offsetWidth && zoomTo(scale)).observe(view, { box: "border-box" });
  // A scroll, seen whole, would be a sliver: it opens at its top, wide enough to read.
  return () => {
    const readable = Math.min(view.offsetWidth, view.offsetHeight) / fittingWidth();
    zoomTo(readable > 2.5 ? readable : 1);
    view.scrollTop = 0;
  };
}

function followPinch(view, zoomBy) {
  let spread = 0;
  function onTouch(event) {
    const [one, other] = event.touches;
    const now = other ? Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) : 0;
    if (now && event.cancelable) event.preventDefault();
    if (now && spread)
      zoomBy(now / spread, { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2 });
    spread = now;
  }
  for (const type of ["touchstart", "touchmove", "touchend"]) view.addEventListener(type, onTouch, { passive: false });
}

function followDrag(view) {
  let dragged = 0;
  view.addEventListener("dragstart", (event) => event.preventDefault());
  view.addEventListener("pointerdown", () => (dragged = 0));
  view.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType !== "mouse" || buttons !== 1) return;
    dragged += Math.abs(movementX) + Math.abs(movementY);
    view.scrollBy(-movementX, -movementY);
  });
  // The end of a drag is no click on a pin.
  view.addEventListener("click", (event) => dragged > 4 && event.preventDefault(), { capture: true });
}
