// Fetches the page's module and the starter's side by side, and starts the page as soon as the first is there.

import init, { start } from "wavelens-page";
import { asset, compile } from "./assets";

const loading = document.querySelector("#loading");
try {
  const page = compile("page_bg.wasm");
  const compiler = compile(FIRST_MODULE);
  await init({ module_or_path: await page });
  start(compiler, asset("worker.js"));
  loading?.remove();
  // Without a service worker, as over plain HTTP or in a private window, all but offline use still works.
  compiler.then(() => navigator.serviceWorker.register("offline.js")).catch(() => {});
} catch (error) {
  loading?.querySelector("p")?.replaceChildren(`The page could not be loaded (${error}). Try reloading it.`);
}
