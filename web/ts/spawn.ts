// Starts workers. The modules are compiled here, once, so that all workers share their machine code.

import { asset, compile } from "./assets";
import type { Delivery } from "./worker";

const starter = HAS_STARTER ? compile("starter_bg.wasm").catch(() => undefined) : Promise.resolve(undefined);
let loading: Promise<WebAssembly.Module> | undefined;

/** Its download must not slow the starter's. One that failed is tried again for the next worker. */
function compiler(): Promise<WebAssembly.Module> {
  loading ??= starter
    .then(() => compile("compiler_bg.wasm"))
    .catch((error) => {
      loading = undefined;
      throw error;
    });
  return loading;
}

export function spawn(): Worker {
  const worker = new Worker(asset("worker.js"), { type: "module" });
  const deliver = (delivery: Delivery) => worker.postMessage(delivery);
  starter.then((starter) => starter && deliver({ starter }));
  compiler().then(
    (compiler) => deliver({ compiler }),
    (error) => deliver({ failure: `it could not be downloaded (${error})` }),
  );
  return worker;
}

/** Settles when the files of the first result are there. */
export const firstModule: Promise<unknown> = starter;
