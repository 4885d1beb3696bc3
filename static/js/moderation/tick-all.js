// The box at the head of one of the admin's lists ticks every row.

document.getElementById("action-toggle")?.addEventListener("change", ({ target }) => {
  for (const box of document.querySelectorAll(".action-select")) box.checked = target.checked;
});
