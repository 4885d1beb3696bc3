// The GM's remote. A tap is sent without leaving the page, so that the next need not wait for it.

import { keepAwake } from "./awake.js";
import { fetchText, goLive } from "../live.js";
import { morph, parse } from "../morph.js";
import { randomName, send } from "../requests.js";

const remote = document.getElementById("remote");
const refusal = document.getElementById("refusal");

const load = async () => morph(remote, parse(await fetchText(location.pathname)).getElementById("remote"));
const { refresh } = goLive({ socketPath: remote.dataset.socket, load, words: ["changed"] });

// Taps go in turn, since their order can matter: whoever declares first may lead.
let earlier = Promise.resolve();

async function deliver(form, fields) {
  const response = await send(form.getAttribute("action"), fields);
  // If no answer came, the tap may have counted, and its key keeps a second from counting too.
  if (response) form.elements.key.value = randomName(16);
  refusal.textContent = response ? await response.text() : refusal.dataset.offline;
  await refresh();
  delete form.dataset.sending;
}

remote.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if ("sending" in form.dataset) return;
  form.dataset.sending = "";
  const fields = new FormData(form, event.submitter);
  earlier = earlier.then(() => deliver(form, fields));
});

refusal.onclick = () => refusal.replaceChildren();
keepAwake();
