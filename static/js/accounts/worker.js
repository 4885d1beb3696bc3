// The service worker: an offline page, and pushes. /worker.js sets `site`, then loads this file.
// It stores only the offline page and that page's files, fetched without cookies.

const { version, offline, files, icon, badge } = self.site;
const STORE = `offline-${version}`;
const PROXY_FAILURES = [502, 504];

async function install() {
  const store = await caches.open(STORE);
  await store.addAll([offline, ...files].map((url) => new Request(url, { credentials: "omit" })));
  await self.skipWaiting();
}

async function dropOldStores() {
  for (const name of await caches.keys()) if (name !== STORE) await caches.delete(name);
}

async function fetchOrStored(request, stored) {
  const response = await fetch(request).catch(() => null);
  if (response && !PROXY_FAILURES.includes(response.status)) return response;
  return (await caches.match(stored, { cacheName: STORE, ignoreVary: true })) ?? response ?? Response.error();
}

function show({ title, body, link }) {
  // A reminder takes the place of the notice about the same move.
  return self.registration.showNotification(title, { body, icon, badge, tag: link, renotify: true, data: link });
}

// A window that shows another page is left alone, as it may hold typed text.
async function follow(link) {
  const { pathname, search, hash } = new URL(link);
  const page = location.origin + pathname + search;
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = windows.find(({ url }) => url.split("#")[0] === page);
  return open ? open.focus() : self.clients.openWindow(page + hash);
}

// Nothing meant for someone who has signed out may stay on the screen, or still arrive.
async function forgetUser() {
  for (const notification of (await self.registration.getNotifications?.()) ?? []) notification.close();
  await (await self.registration.pushManager?.getSubscription())?.unsubscribe();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldStores()));
self.addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
self.addEventListener("message", (event) => event.data === "left" && event.waitUntil(forgetUser()));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(follow(event.notification.data));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  // A browser can send a failed form again by itself, and a long download would outlast a worker.
  if (request.method !== "GET" || pathname.includes("/export.")) return;
  if (request.mode === "navigate") event.respondWith(fetchOrStored(request, offline));
  else if (files.includes(pathname)) event.respondWith(fetchOrStored(request, pathname));
});
