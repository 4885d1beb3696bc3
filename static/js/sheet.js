// A sheet's form: counts what it takes of each limit, offers skills, and fills in a role's stats.

const form = document.querySelector(".sheet-editor");
const section = (part) => form.querySelector(`[data-part=${part}]`);
const costs = JSON.parse(document.getElementById("costs")?.textContent ?? "{}");
const suggestions = form.querySelector(".suggestions");

const sameName = (name) => name.trim().toLowerCase();
const nameFields = (part) => [...(section(part)?.querySelectorAll("input[name$='-name']") ?? [])];
const named = (part) => nameFields(part).filter((field) => field.value.trim());

function knowledge() {
  const ticked = [...form.querySelectorAll("[name=known]:checked")].map((box) => box.value);
  return new Set([...ticked, ...form.elements.other.value.split(",")].map(sameName).filter(Boolean));
}

const rating = (name) => name.closest(".row").querySelector("[name$=rating]").value;

const TAKEN = {
  skills: () => named("skills").length,
  points: () => named("skills").reduce((sum, name) => sum + costs[rating(name)], 0),
  knowledge: () => knowledge().size,
  talents: () => named("talents").length,
};

function count() {
  for (const line of form.querySelectorAll("[data-limit]")) {
    const taken = TAKEN[line.dataset.limit]();
    const [number, bar] = line.querySelectorAll("output, progress");
    // Writing the same number again would have it read out at every key.
    if (number.value !== String(taken)) number.value = taken;
    bar.value = taken;
    line.classList.toggle("over", taken > Number(bar.getAttribute("max")));
  }
  const chosen = named("skills").map((field) => sameName(field.value));
  for (const button of suggestions?.children ?? []) {
    button.disabled = chosen.includes(sameName(button.value)) || chosen.length === nameFields("skills").length;
  }
}

suggestions?.addEventListener("click", ({ target }) => {
  const empty = nameFields("skills").find((field) => !field.value.trim());
  if (!target.value || !empty) return;
  empty.value = target.value;
  empty.closest(".row").querySelector("select").focus({ preventScroll: true });
  empty.dispatchEvent(new Event("input", { bubbles: true }));
});

function fillStats(role, overwrite) {
  for (const [name, value] of Object.entries(JSON.parse(role?.dataset.starts ?? "{}"))) {
    const field = form.elements[name];
    if (field && (overwrite || !field.value)) field.value = value;
  }
}

form.addEventListener("change", ({ target }) => target.name === "role" && fillStats(target, true));
fillStats(form.querySelector("[name=role]:checked"), false);

for (const type of ["input", "refreshed"]) form.addEventListener(type, count);
addEventListener("pageshow", count);
if (suggestions) suggestions.hidden = false;

count();
