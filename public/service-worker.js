// Keeps a whole release for use without a network.
//
// All of a release but index.html lies in a folder that is named after its content, so a page can
// only ever load files of its own release.

/** The build fills this in. */
const RELEASE = { folder: "", files: [""] };

/** Milliseconds for which a slow network may hold the page up. */
const PATIENCE = 2000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = worker.registration.scope;
const folder = `${root}${RELEASE.folder}/`;

async function install() {
  const page = await fetch(root, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.folder)) throw new Error("The site is being updated.");
  const cache = await caches.open(folder);
  await cache.addAll(RELEASE.files.map((file) => folder + file));
  await cache.put(root, page);
  await worker.skipWaiting();
}

/** The newest page where the network answers in time, and else the stored one. */
async function page() {
  const fresh = await fetch(root, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) }).catch(
    () => null,
  );
  return fresh?.ok ? fresh : ((await caches.match(root, { cacheName: folder })) ?? fetch(root));
}

/**
 * A page has started from `script`. If it is of this release and alone, no other one is needed.
 * @param {string} script
 * @param {Client} client
 */
async function started(script, client) {
  if (!script.startsWith(folder) || !(await caches.match(script))) return;
  client.postMessage("stored");
  const isAlone = (await worker.clients.matchAll()).length === 1;
  if (!isAlone || worker.registration.installing || worker.registration.waiting) return;
  const isOld = (/** @type {string} */ name) => name.startsWith(`${root}app-`) && name !== folder;
  await Promise.all((await caches.keys()).filter(isOld).map((name) => caches.delete(name)));
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) =>
  event.waitUntil(started(event.data, /** @type {Client} */ (event.source))),
);
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (address === root || address === `${root}index.html`) event.respondWith(page());
  else if (address.startsWith(`${root}app-`))
    event.respondWith(caches.match(address).then((kept) => kept ?? fetch(request)));
});
