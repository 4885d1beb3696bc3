// A map zooms, and on a pin's form a tap places the pin.

import { zoomable } from "../zoom.js";

const map = document.getElementById("map");
const placed = document.getElementById("placed");
zoomable(map);

if (placed) {
  const [x, y] = ["id_x", "id_y"].map((id) => document.getElementById(id));
  const sheet = map.querySelector(".zoom-sheet");

  function draw() {
    for (const { name, value } of [x, y]) placed.setAttribute(name, `${Number(value)}%`);
  }

  sheet.addEventListener("click", ({ clientX, clientY, defaultPrevented }) => {
    if (defaultPrevented) return;
    const { left, top, width, height } = sheet.getBoundingClientRect();
    const percent = (share) => (100 * Math.min(1, Math.max(0, share))).toFixed(2);
    x.value = percent((clientX - left) / width);
    y.value = percent((clientY - top) / height);
    draw();
  });
  x.form.addEventListener("input", draw);
  draw();
}
