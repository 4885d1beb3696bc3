// A roll that has just been made: its dice land, and then its verdict appears.

const LANDING = [
  { opacity: 0, transform: "translate(1.5em, -2em) rotate(300deg) scale(0.6)", filter: "grayscale(1)" },
  { opacity: 1, transform: "translate(0, 0.15em) rotate(-12deg)", filter: "grayscale(1)", offset: 0.6 },
  { transform: "none", filter: "grayscale(1)", offset: 0.8 },
  { filter: "none" },
];
const [FALL, BETWEEN_DICE, LONGEST_WAIT] = [600, 60, 400];

// `fresh` are the entries that are new to the page.
export function landDice(fresh) {
  const dice = fresh.flatMap((entry) => [...entry.querySelectorAll(".die")]);
  if (!dice.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const gap = Math.min(BETWEEN_DICE, LONGEST_WAIT / dice.length);
  dice.forEach((die, index) => {
    die.animate(LANDING, { duration: FALL, delay: index * gap, easing: "ease-out", fill: "backwards" });
  });
  const verdicts = fresh.flatMap((entry) =>
    entry.matches(".event") ? entry : [entry.querySelector(".result"), entry.closest(".over")?.querySelector("p")],
  );
  for (const verdict of new Set(verdicts.filter(Boolean))) {
    verdict.animate({ opacity: [0, 1] }, { duration: 200, delay: FALL + dice.length * gap, fill: "backwards" });
  }
}
