// Standing orders: a plain choice fills in the fields that the server reads, and follows them in turn.

import { touch } from "./morph.js";

const fieldsOf = (preset) =>
  [...new URLSearchParams(preset.dataset.sets)].map(([name, value]) => [preset.form.elements[name], value]);

const holds = ([field, value]) =>
  field.type === "checkbox" ? field.checked === (value === "True") : field.value === value;

// In the capture phase, so that the draft and the odds are of the fields as they have become.
document.addEventListener(
  "input",
  ({ target }) => {
    if (target.name === "preset") {
      for (const [field, value] of fieldsOf(target)) {
        if (field.type === "checkbox") field.checked = value === "True";
        else field.value = value;
        touch(field);
      }
    } else if (target.closest(".own-orders")) {
      for (const preset of target.form.querySelectorAll("[name=preset]")) {
        preset.checked = fieldsOf(preset).every(holds);
        touch(preset);
      }
    }
  },
  { capture: true },
);
