// Gets the compiler's module, and then requests. Answers each with bytes, or with the text of a crash.

import init, { answer } from "wavelens-compiler";

let ready: Promise<unknown> | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (!(data instanceof Uint8Array)) {
    ready = init({ module_or_path: data });
    return;
  }
  try {
    await ready;
    const bytes = answer(data);
    self.postMessage(bytes, { transfer: [bytes.buffer] });
  } catch (error) {
    self.postMessage(error instanceof Error ? error.message : String(error));
  }
};
