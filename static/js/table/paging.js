// Nobody scrolls a TV. A [data-pages] box sets its text smaller until it fits, and otherwise turns its pages:
// "once" rests on the last, and "loop" begins again. The pages are the box's CSS columns.

const SIZES = [1, 0.92, 0.84, 0.76, 0.68];
const SMALLEST_PROSE = 0.84;
const LETTERS_A_SECOND = 16;
const GLANCE_SECONDS = 7;

const reading = new WeakMap(); // For each box, its page and the timer that will turn it.

const stride = (box) => box.getBoundingClientRect().width + Number.parseFloat(getComputedStyle(box).columnGap);
const pagesOf = (box) => (box.scrollWidth > box.clientWidth + 1 ? Math.ceil(box.scrollWidth / stride(box) - 0.01) : 1);

function fit(box) {
  const sizes = box.matches(".prose") ? SIZES.filter((size) => size >= SMALLEST_PROSE) : SIZES;
  for (const size of sizes) {
    box.style.setProperty("--size", size);
    if (pagesOf(box) === 1) return;
  }
  // It needs pages anyway, so it may as well be easier to read.
  box.style.setProperty("--size", SMALLEST_PROSE);
}

function show(box) {
  const state = reading.get(box);
  const pages = pagesOf(box);
  state.page = Math.min(state.page, pages - 1);
  box.scrollLeft = state.page * stride(box);
  if (pages > 1) box.parentElement.dataset.folio = `${state.page + 1} / ${pages}`;
  else delete box.parentElement.dataset.folio;
  const rests = state.page === pages - 1 && (pages === 1 || box.dataset.pages === "once");
  if (rests || state.timer) return;
  const letters = box.textContent.replace(/\s+/g, " ").length / pages;
  const seconds = box.matches(".seats") ? GLANCE_SECONDS : Math.max(GLANCE_SECONDS, letters / LETTERS_A_SECOND);
  state.timer = setTimeout(() => turn(box), 1000 * seconds);
}

function turn(box) {
  if (!box.isConnected) return;
  const { page } = reading.get(box);
  reading.set(box, { page: box.dataset.pages === "loop" ? (page + 1) % pagesOf(box) : page + 1 });
  show(box);
}

// A box that is still there keeps its page.
export function layOut() {
  const boxes = [...document.querySelectorAll("[data-pages]")];
  // Prose has what room the others leave it.
  for (const box of boxes.sort((one, other) => one.matches(".prose") - other.matches(".prose"))) fit(box);
  for (const box of boxes) {
    if (!reading.has(box)) reading.set(box, { page: 0 });
    show(box);
  }
}

addEventListener("resize", layOut);
document.addEventListener("load", layOut, true); // A picture has come.
