// The page on which a post is edited keeps a draft, as the composer does.

import "./draft-choice.js";
import "./writer.js";
import { recover } from "./drafts.js";

const form = document.forms.edit;
form.addEventListener("sent", () => {
  form.reset();
  form.dispatchEvent(new Event("refreshed"));
});
recover(form);
