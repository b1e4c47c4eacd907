// The service worker. It keeps one release whole, and takes over from the last only when that one's tabs are closed.

declare const self: ServiceWorkerGlobalScope;

const prefix = `wavelens ${self.registration.scope} `;
const cacheName = prefix + RELEASE;

self.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: file === "./" ? "reload" : "default" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

self.addEventListener("activate", (event) => {
  const dropOlder = async () => {
    const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
    await Promise.all(older.map((name) => caches.delete(name)));
  };
  event.waitUntil(dropOlder().then(() => self.clients.claim()));
});

async function respond(request: Request): Promise<Response> {
  const kept = (key: RequestInfo) => caches.match(key, { cacheName, ignoreVary: true });
  if (request.mode !== "navigate") return (await kept(request)) ?? fetch(request);
  // The index names the release, so it must never come from the browser's own cache unchecked.
  return fetch(request, { cache: "no-cache" }).catch(async () => (await kept("./")) ?? Response.error());
}

self.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};
