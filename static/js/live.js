// A page's socket. On one of its `words`, and whenever it may have missed some, `load` catches up.

const POLL = 60_000;

class Gone extends Error {}

export const failure = (status, text) => ([401, 404].includes(status) ? new Gone(text) : new Error(`${status}`));

export async function fetchText(url) {
  const response = await fetch(url, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(20_000) });
  if (!response.ok) throw failure(response.status, await response.text());
  return response.text();
}

// Refreshes never overlap, and none is dropped. Those that many pages make are spread over `spread` ms.
export function goLive({ socketPath, load, words, spread = 0, onFrame, onWord, onGone, onForbidden }) {
  const banner = document.getElementById("offline");
  const noConnection = banner.textContent;
  let socket,
    retry,
    delay = 500,
    loading = false,
    again = false,
    stopped = false;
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
      if (shutOut) stopped = onGone?.() === "stop";
      else setTimeout(refresh, 5000 + spread * Math.random());
    } finally {
      loading = false;
    }
  }

  let soon = null;
  function refreshSoon() {
    if (!spread) return refresh();
    if (soon) return;
    soon = setTimeout(
      () => {
        soon = null;
        refresh();
      },
      (spread / 4) * Math.random(),
    );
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
      // A page that cannot show a scene's frame, such as the GM's remote, asks for what it needs.
      if (data.startsWith("{")) (onFrame ?? refreshSoon)(JSON.parse(data));
      else if (words.includes(data)) refreshSoon();
      else onWord?.(data);
    };
    const opened = Date.now();
    // Every close is retried: Daphne ends each socket after a day with the "normal" code 1000.
    socket.onclose = ({ code }) => {
      document.documentElement.dataset.live = "off";
      if (Date.now() - opened > 10_000) delay = 500;
      if (delay > 1000) banner.hidden = false;
      if (code === 4403) stopped = onForbidden?.() === "stop";
      if (code === 4403 || delay === 4000) refresh();
      const pause = code === 4429 ? POLL : delay + (delay + spread) * Math.random();
      retry = setTimeout(() => shutOut || connect(), pause);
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
  return { refresh, refreshSoon };
}
