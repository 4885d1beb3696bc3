// The settings page's switch for pushes to this browser.

const form = document.querySelector("#push [data-site-key]");
const error = form.querySelector(".error");
const ownKey = document.querySelector("#push [data-own-key]")?.dataset.ownKey;
const siteKey = Uint8Array.from(atob(form.dataset.siteKey.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
  letter.charCodeAt(0),
);

// An iPad calls itself a Mac, but no Mac has a touch screen.
const isIos = () =>
  /iPhone|iPad/.test(navigator.userAgent) || (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);

async function state() {
  if (!isSecureContext) return "insecure";
  if (!(navigator.serviceWorker && window.PushManager && window.Notification)) {
    return isIos() && !navigator.standalone ? "uninstalled" : "unsupported";
  }
  if (Notification.permission === "denied") return "blocked";
  const subscription = await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  return ownKey && subscription?.toJSON().keys.p256dh.replaceAll("=", "") === ownKey ? "on" : "off";
}

async function showState() {
  const now = await state().catch(() => "unsupported");
  for (const part of form.querySelectorAll("[data-when]")) part.hidden = part.dataset.when !== now;
}

async function subscribe() {
  await navigator.serviceWorker.register("/worker.js", { updateViaCache: "all" });
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be dead, or another user's, or made for a key that the site no longer has.
  await (await pushManager.getSubscription())?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: siteKey });
}

// Resolves to what went wrong, if anything did.
async function turnOn() {
  // Safari asks only if this comes first after the press.
  if ((await Notification.requestPermission()) !== "granted") return "";
  const subscription = await subscribe().catch(() => null);
  if (!subscription) return error.dataset.noService;
  const { endpoint, keys } = subscription.toJSON();
  const body = new URLSearchParams([...new FormData(form), ...Object.entries({ endpoint, ...keys })]);
  const sending = fetch(form.action, { method: "POST", body, headers: { "HX-Request": "true" } });
  const response = await sending.catch(() => null);
  if (response?.ok) {
    location.reload();
    return "";
  }
  await subscription.unsubscribe().catch(() => {});
  return response?.headers.has("X-Refusal") ? response.text() : error.dataset.noSite;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.classList.contains("htmx-request")) return;
  form.classList.add("htmx-request"); // The look of any form that is being sent.
  error.textContent = "";
  error.textContent = await turnOn();
  form.classList.remove("htmx-request");
  showState();
});

showState();
