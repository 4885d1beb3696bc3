// The socket only says that something changed; `load` then fetches it over HTTP.

const POLL = 60_000;

export class Gone extends Error {}

export async function fetchText(url) {
  const response = await fetch(url, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(20_000) });
  if ([401, 404].includes(response.status)) throw new Gone(await response.text());
  if (!response.ok) throw new Error(`${response.status}`);
  return response.text();
}

// Returns a function that asks for a refresh. Refreshes never overlap, and none is dropped.
export function goLive({ socketPath, load, words, onGone = () => {}, onForbidden = () => {} }) {
  const banner = document.getElementById("offline");
  const noConnection = banner.textContent;
  let socket, retry, delay = 500, loading = false, again = false, stopped = false;
  let shutOut = false; // Signed out or removed: nothing is tried until the reader comes back to the tab.

  async function refresh() {
    again = true;
    if (loading || stopped) return;
    loading = true;
    try {
      while (again) {
        again = false;
        await load();
      }
      shutOut = false;
      banner.textContent = noConnection;
      if (socket.readyState === WebSocket.OPEN) banner.hidden = true;
    } catch (error) {
      shutOut = error instanceof Gone;
      banner.textContent = shutOut ? error.message : noConnection;
      banner.hidden = false;
      if (shutOut) stopped = onGone() === "stop";
      else setTimeout(refresh, 5000);
    } finally {
      loading = false;
    }
  }

  function connect() {
    clearTimeout(retry);
    if (stopped || socket?.readyState <= WebSocket.OPEN) return;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${socketPath}`);
    socket.onopen = () => {
      document.documentElement.dataset.live = "on";
      refresh();
    };
    socket.onmessage = ({ data }) => {
      delay = 500;
      if (words.includes(data)) refresh();
    };
    const opened = Date.now();
    // Every close is retried: Daphne ends each socket after a day with the "normal" code 1000.
    socket.onclose = ({ code }) => {
      document.documentElement.dataset.live = "off";
      if (Date.now() - opened > 10_000) delay = 500;
      if (delay > 1000) banner.hidden = false;
      if (code === 4403) stopped = onForbidden() === "stop";
      if (code === 4403 || delay === 4000) refresh();
      retry = setTimeout(() => shutOut || connect(), code === 4429 ? POLL : delay * (1 + Math.random() / 2));
      delay = Math.min(delay * 2, 8000);
    };
  }

  function wake() {
    if (document.hidden) return;
    connect();
    refresh();
  }

  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("offline", () => (banner.hidden = false));
  addEventListener("pageshow", (event) => event.persisted && wake());
  addEventListener("focus", () => shutOut && wake());
  setInterval(() => shutOut || wake(), POLL);
  connect();
  return refresh;
}
