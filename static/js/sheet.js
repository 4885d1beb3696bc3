// A new sheet: adds up the points that its skills have taken so far.

const total = document.getElementById("points");
const costs = JSON.parse(document.getElementById("costs").textContent);

function addUp() {
  const named = [...document.querySelectorAll(".row.skill")].filter((row) => row.querySelector("input").value.trim());
  const spent = named.reduce((sum, row) => sum + costs[row.querySelector("[name$=rating]").value], 0);
  total.querySelector("output").value = spent;
  total.className = spent > Number(total.dataset.most) ? "error" : "notice";
}

document.addEventListener("input", addUp);
addUp();
total.hidden = false;
