// Reactions: the row that a post's smile opens, sending one, and marking the reader's own.
const form = document.getElementById("react");
const me = document.body.dataset.user;
export const includesMe = ({ dataset }) => Boolean(me) && dataset.users.split(" ").includes(me);

export function markOwnReactions() {
  for (const button of document.querySelectorAll(".applause[data-users]")) {
    button.setAttribute("aria-pressed", includesMe(button));
    button.disabled = !form;
  }
}

document.addEventListener("click", (event) => {
  const smile = event.target.closest(".react");
  if (!smile) return;
  event.preventDefault();
  const [post, row] = [smile.closest(".post"), smile.parentElement.querySelector(".menu-items")];
  if (row.querySelector(":scope > .applause")) return row.replaceChildren();
  row.replaceChildren(document.getElementById("reactions").content.cloneNode(true));
  for (const button of row.children) {
    button.formAction = smile.pathname.replace("menu/", "react/");
    const given = post.querySelector(`.applause[value=${button.value}][data-users]`);
    button.setAttribute("aria-pressed", Boolean(given && includesMe(given)));
  }
  row.firstElementChild.focus();
});

// htmx sends a form to its own address, and not to that of the button which was pressed.
form?.addEventListener("htmx:configRequest", ({ detail }) => {
  const button = detail.triggeringEvent.submitter;
  detail.path = new URL(button.formAction).pathname;
  detail.parameters.reaction = button.value;
  const row = button.closest(".menu-items");
  row?.parentElement.querySelector(".react, .menu").focus({ preventScroll: true });
  row?.replaceChildren();
});
