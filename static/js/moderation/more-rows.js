// Adds a blank row to one of a sheet's lists in the admin, as Django's formsets number them.

for (const button of document.querySelectorAll("[data-more-rows]")) {
  button.addEventListener("click", () => {
    const total = button.form.elements[`${button.dataset.moreRows}-TOTAL_FORMS`];
    const row = button.nextElementSibling.innerHTML.replaceAll("__prefix__", total.value++);
    button.parentElement.insertAdjacentHTML("beforebegin", row);
    button.parentElement.previousElementSibling.querySelector("input:not([type=hidden])").focus();
  });
}
