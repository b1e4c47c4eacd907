// Fetches the page's module and the starter's side by side, and starts the page as soon as the first is there.

import init, { start } from "wavelens-page";
import { compile } from "./assets";
import { firstModule, spawn } from "./spawn";

const loading = document.querySelector("#loading");
try {
  await init({ module_or_path: await compile("page_bg.wasm") });
  start(spawn);
  loading?.remove();
  // Without a service worker, as over plain HTTP or in a private window, all but offline use still works.
  firstModule.then(() => navigator.serviceWorker.register("offline.js")).catch(() => {});
} catch (error) {
  loading?.querySelector("p")?.replaceChildren(`The page could not be loaded (${error}). Try reloading it.`);
}
