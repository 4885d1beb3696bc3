// A page's socket. On one of its `words`, and whenever it may have missed some, `load` catches up.

const HEARTBEAT = 60_000;
const PATIENCE = 15_000; // A socket that takes longer to answer a heartbeat is taken for dead.
const MOST_BYTES = 1024;

let socket; // A page has one.

// False if it could not be sent, and HTTP must do instead.
export function say(word, fields = "") {
  const text = `${word}?${new URLSearchParams(fields)}`;
  if (!navigator.onLine || socket?.readyState !== WebSocket.OPEN || text.length > MOST_BYTES) return false;
  socket.send(text);
  return true;
}

class Gone extends Error {}

export const failure = (status, text) => ([401, 404].includes(status) ? new Gone(text) : new Error(`${status}`));

export async function fetchText(url) {
  const response = await fetch(url, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(20_000) });
  if (!response.ok) throw failure(response.status, await response.text());
  return response.text();
}

// Refreshes never overlap, and none is dropped. Those that many pages make are spread over `spread` ms.
// A page that can say what it `holds` does so in each heartbeat, and is sent what it lacks.
export function goLive({ socketPath, load, words, spread = 0, holds, polls, onFrame, onWord, onGone, onForbidden }) {
  const banner = document.getElementById("offline");
  const noConnection = banner.textContent;
  let retry,
    silence,
    delay = 500,
    loading = false,
    again = false,
    failing = false,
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
      shutOut = failing = false;
      banner.textContent = noConnection;
      if (socket.readyState === WebSocket.OPEN) banner.hidden = true;
    } catch (error) {
      failing = true;
      shutOut = error instanceof Gone;
      banner.textContent = shutOut ? error.message : noConnection;
      banner.hidden = false;
      if (shutOut) stopped = onGone?.() === "stop";
      else setTimeout(refresh, 5000 + spread * Math.random());
    } finally {
      loading = false;
    }
  }

  function beat() {
    if (!say("beat", holds?.())) return refresh();
    silence ??= setTimeout(() => {
      // Closing waits for an answer too, so the socket is given up at once.
      const dead = socket;
      const closed = dead.onclose;
      dead.onclose = dead.onmessage = null;
      dead.close();
      closed({ code: 1006 });
      refresh();
    }, PATIENCE);
  }

  function heard() {
    clearTimeout(silence);
    silence = null;
  }

  function spreadOut(action) {
    if (!spread) return action;
    let timer = null;
    const act = () => {
      timer = null;
      action();
    };
    return () => (timer ??= setTimeout(act, (spread / 4) * Math.random()));
  }
  const [refreshSoon, beatSoon] = [refresh, beat].map(spreadOut);

  function connect() {
    clearTimeout(retry);
    if (stopped || socket?.readyState <= WebSocket.OPEN) return;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${socketPath}`);
    socket.onopen = () => {
      document.documentElement.dataset.live = "on";
      if (holds) beat();
      else refresh();
    };
    socket.onmessage = ({ data }) => {
      heard();
      if (data === "beat") {
        if (!(loading || failing)) banner.hidden = true;
        return;
      }
      delay = 500;
      // A page that cannot show a scene's frame, such as the GM's remote, asks for what it needs.
      if (data.startsWith("{")) (onFrame ?? refreshSoon)(JSON.parse(data));
      else if (data === "missed" || words.includes(data)) refreshSoon();
      else onWord?.(data);
    };
    const opened = Date.now();
    // Every close is retried: Daphne ends each socket after a day with the "normal" code 1000.
    socket.onclose = ({ code }) => {
      heard();
      document.documentElement.dataset.live = "off";
      if (Date.now() - opened > 10_000) delay = 500;
      if (delay > 1000) banner.hidden = false;
      if (code === 4403) stopped = onForbidden?.() === "stop";
      if (code >= 4400 || delay === 4000) refresh();
      const pause = code === 4429 ? HEARTBEAT : delay + (delay + spread) * Math.random();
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
  setInterval(() => {
    if (shutOut || stopped || document.hidden) return;
    connect();
    beat();
    if (polls) refresh();
  }, HEARTBEAT);
  connect();
  return { refresh, beatSoon };
}
