// Relative times stay true as the page ages, and a tap shows the exact one.

const { lang } = document.documentElement;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const relative = new Intl.RelativeTimeFormat(lang);

// As games/templatetags/times.py words them.
function inWords(moment) {
  const { zone: timeZone, justNow } = document.body.dataset;
  const date = { day: "numeric", month: "long", year: "numeric" };
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const parts = new Intl.DateTimeFormat(lang, { timeZone, ...date, ...clock }).formatToParts(moment);
  const { day, month, year, hour, minute } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  const exact = `${day} ${month} ${year}, ${hour}:${minute}`;
  const seconds = (moment - Date.now()) / 1000;
  const far = Math.abs(seconds);
  if (far >= 14 * DAY) return { exact, near: `${day} ${month} ${year}` };
  if (far < MINUTE) return { exact, near: justNow };
  const [size, unit] = far < HOUR ? [MINUTE, "minute"] : far < 2 * DAY ? [HOUR, "hour"] : [DAY, "day"];
  return { exact, near: relative.format(Math.trunc(seconds / size), unit) };
}

export function showTime(time) {
  const { exact, near } = inWords(new Date(time.dateTime));
  const shown = time.matches(".ago:not(.exact)") ? near : exact;
  if (time.textContent !== shown) time.textContent = shown;
  if (time.matches(".ago")) time.title = exact;
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("time.ago:not(a *)")) return;
  target.classList.toggle("exact");
  showTime(target);
});

setInterval(() => document.hidden || document.querySelectorAll("time.ago").forEach(showTime), 60_000);
