// Starts the service worker, and notes whose drafts the offline page may show.

const { user } = document.body.dataset;
const workers = navigator.serviceWorker;

// Whoever has left keeps on this device only the words that the server never got.
function dropSavedDrafts(owner) {
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(`draft ${owner} `))) {
    if (JSON.parse(localStorage.getItem(key)).edited === false) localStorage.removeItem(key);
  }
}

// Going back can show a page from before signing in or out.
if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") {
  let last;
  try {
    last = localStorage.getItem("user");
    if (user) localStorage.setItem("user", user);
    else localStorage.removeItem("user");
    localStorage.setItem("language", document.documentElement.lang);
    if (last && last !== user) dropSavedDrafts(last);
  } catch {
    // Storage is forbidden or full.
  }
  if (!user || (last && last !== user)) workers?.getRegistration().then((own) => own?.active?.postMessage("left"));
}

if (user) workers?.register("/worker.js", { updateViaCache: "all" }).catch(() => {});
