// The line of a post's form that says who speaks and who reads.

// The usual voice is that of the hero whose turn it is. An empty form follows it when it changes.
function followUsualVoice(form) {
  const voices = form.querySelector("#voices");
  const { usual } = voices.dataset;
  const { character, body } = form.elements;
  if (character.value === voices.followed && !body.value) character.value = usual;
  voices.followed = usual;
}

export function showAddress(form) {
  const { character, mode } = form.elements;
  followUsualVoice(form);
  const chosen = [...form.querySelectorAll("#whisper_to label:has(:checked)")];
  if (chosen.length && mode.value !== "gm") mode.value = "whisper";
  // A draft may hold a choice that the list no longer has.
  if (mode.selectedIndex < 0) mode.value = "";
  const whisper = mode.querySelector("[value=whisper]");
  whisper.textContent = chosen.map((label) => label.dataset.name).join(", ") || whisper.dataset.label;
  const { colour = "", monogram = "" } = character.selectedOptions[0]?.dataset ?? {};
  Object.assign(form.querySelector("#voices .avatar"), { className: `avatar c-${colour}`, textContent: monogram });
}

document.addEventListener(
  "input",
  ({ target }) => {
    const { form } = target;
    if (!target.closest(".address, #whisper_to")) return;
    if (target.name === "mode" && target.value !== "whisper") {
      for (const box of form.querySelectorAll("[name=whisper_to]")) box.checked = false;
      // A remark on a whisper is a whisper, whatever is chosen here.
      if (form.elements.answers) form.elements.answers.value = "";
    }
    if (target.value === "new") form.elements.new_npc.focus();
    showAddress(form);
  },
  { capture: true },
);

for (const line of document.querySelectorAll(".address")) {
  const form = line.closest("form");
  form.addEventListener("refreshed", () => showAddress(form));
  showAddress(form);
}
