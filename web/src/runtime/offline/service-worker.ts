/**
 * Keeps a whole build in the browser, so that the static site starts with no network.
 *
 * A build is stored completely or not at all, each file checked against its hash. Once stored it
 * answers the next navigation. Pages already open are never reloaded: every asset has its content
 * in its name, and older builds are kept until no page can still be using them.
 */

export {};

declare const self: ServiceWorkerGlobalScope;
/** `tooling/site.py` defines this ahead of the script. `files` maps paths to integrity hashes. */
declare const release: { build: string; files: Record<string, string> };

const { scope } = self.registration;
const INDEX = "index.html";
// The scope ends in "/" and holds no space, so a copy in a sub-folder never shares this prefix.
const CACHE_PREFIX = `pybench ${scope} `;
const CACHE = CACHE_PREFIX + release.build;

async function fetchChecked(path: string, integrity: string): Promise<Response> {
  // The page has just downloaded most of these; ask the server only if that copy is wrong.
  return fetch(path, { integrity, cache: "force-cache" }).catch(() =>
    fetch(path, { integrity, cache: "reload" }),
  );
}

/** Some hosts add to HTML or redirect it, so the page is known by its build and stored afresh. */
async function fetchIndex(): Promise<Response> {
  const html = await (await fetch(INDEX, { cache: "no-cache" })).text();
  if (!html.includes(release.build)) throw new Error("The host has another build's page.");
  return new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function store(): Promise<void> {
  const cache = await caches.open(CACHE);
  await Promise.all(
    Object.entries(release.files).map(async ([path, integrity]) =>
      cache.put(path, await fetchChecked(path, integrity)),
    ),
  );
  await cache.put(INDEX, await fetchIndex());
  await self.skipWaiting();
}

/** Answers for the bench's own files, and leaves whatever else the host has to the browser. */
function answer(event: FetchEvent): void {
  const { method, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const path = url.slice(scope.length).split(/[?#]/)[0] || INDEX;
  const isAsset = path.startsWith("assets/");
  if (!isAsset && path !== INDEX && !Object.hasOwn(release.files, path)) return;
  const stored = caches.match(path, { cacheName: isAsset ? undefined : CACHE, ignoreVary: true });
  event.respondWith(stored.then((response) => response ?? fetch(event.request)));
}

/** Called by a page of this build: if it is the only page, no other build is in use. */
async function dropOtherBuilds(): Promise<void> {
  const pages = await self.clients.matchAll({ includeUncontrolled: true });
  const names = await caches.keys();
  const { installing, waiting } = self.registration;
  if (installing || waiting || pages.filter(({ url }) => url.startsWith(scope)).length > 1) return;
  const others = names.filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** Tells a page which build is stored, or null if none can be. */
async function greet(page: ExtendableMessageEvent["source"], pageBuild: string): Promise<void> {
  try {
    // The browser or the learner may have emptied the cache since it was filled.
    if (!(await caches.match(INDEX, { cacheName: CACHE }))) await store();
    if (pageBuild === release.build) await dropOtherBuilds();
    page?.postMessage(release.build);
  } catch {
    page?.postMessage(null);
  }
}

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => event.waitUntil(greet(event.source, event.data)));
self.addEventListener("fetch", answer);
