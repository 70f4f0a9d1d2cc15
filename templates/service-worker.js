{% load static %}{% autoescape off %}// Shows the offline page when the site cannot be reached. No other page is ever stored.

importScripts("{% static 'js/push-worker.js' %}");

const CACHE = "offline-{{ version }}";
const PAGE = {{ page }};
const FILES = {{ files }};

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll([PAGE, ...FILES].map((url) => new Request(url, { credentials: "omit" })));
  await skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  // The browser then asks for a page while it wakes this worker, not afterwards.
  await registration.navigationPreload?.enable();
  await clients.claim();
}

async function fetchOr(fallback, { request, preloadResponse }) {
  try {
    return (await preloadResponse) ?? (await fetch(request));
  } catch {
    return (await caches.match(fallback, { ignoreVary: true })) ?? Response.error();
  }
}

addEventListener("install", (event) => event.waitUntil(store()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const path = url.slice(location.origin.length);
  if (method !== "GET") return;
  if (mode === "navigate") event.respondWith(fetchOr(PAGE, event));
  else if (FILES.includes(path)) event.respondWith(fetchOr(path, event));
});
{% endautoescape %}