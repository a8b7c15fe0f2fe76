// Starts the page, and then stores the site for use without a network.

// @ts-expect-error The build writes this module.
import init from "./page.js";

try {
  await init();
  document.querySelector(".starting")?.remove();
} catch (error) {
  const message = `cliffscope could not start (${error}). Check the connection, and reload.`;
  document.querySelector(".starting")?.replaceChildren(message);
}

// The first figure comes before the download of the training code.
await new Promise((resolve) => setTimeout(resolve, 1500));

// Only a secure page has service workers.
const workers = /** @type {ServiceWorkerContainer | undefined} */ (navigator.serviceWorker);
if (workers) {
  const ask = () => workers.controller?.postMessage(import.meta.url);
  workers.addEventListener("message", () => document.documentElement.classList.add("works-offline"));
  workers.addEventListener("controllerchange", ask);
  ask();
  // Without one, all else still works.
  await workers.register("service-worker.js").catch(console.warn);
}
