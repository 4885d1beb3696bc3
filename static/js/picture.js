// Turns down a picture that is too large when it is chosen, not after minutes of sending it.

document.addEventListener("change", ({ target: field }) => {
  const warning = field.nextElementSibling;
  if (!warning?.dataset.mostBytes) return;
  const tooLarge = field.files[0]?.size > Number(warning.dataset.mostBytes);
  warning.textContent = tooLarge ? warning.dataset.refusal : "";
  if (tooLarge) field.value = "";
});
