// A tap on a picture shows it whole, over the page.

import { zoomable } from "./zoom.js";

const lightbox = document.getElementById("lightbox");
const fit = lightbox && zoomable(lightbox);

function show(link) {
  const shown = link.querySelector("img");
  const picture = Object.assign(new Image(shown.naturalWidth, shown.naturalHeight), { src: shown.src, alt: shown.alt });
  lightbox.dataset.whole = link.href;
  lightbox.querySelector(".zoom-sheet").replaceChildren(picture);
  lightbox.querySelector(".caption").textContent = link.closest(".prose, .aside") ? shown.alt.replace("🖼", "") : "";
  lightbox.showModal();
  fit();
}

document.addEventListener("click", (event) => {
  const { target, defaultPrevented, ctrlKey, metaKey } = event;
  if (defaultPrevented || !lightbox) return;
  if (target.matches("[data-close-lightbox], #lightbox .zoom-view")) lightbox.close();
  const link = target.closest("a.picture");
  if (!link?.querySelector("img").naturalWidth || ctrlKey || metaKey) return;
  event.preventDefault();
  show(link);
});
