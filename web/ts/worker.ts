// Gets the compiler's module, and then requests. Answers each with bytes, or with the text of a crash.

import * as first from "wavelens-compiler";
import * as complete from "wavelens-complete";
import { compile } from "./assets";

let ready: Promise<unknown> | undefined;
let answer = first.answer;

async function respond(request: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  await ready;
  const bytes = answer(request);
  if (bytes.length > 0 || answer === complete.answer) return bytes;
  await complete.default({ module_or_path: await compile("complete_bg.wasm") });
  answer = complete.answer;
  return answer(request);
}

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (!(data instanceof Uint8Array)) {
    ready = first.default({ module_or_path: data });
    return;
  }
  try {
    const bytes = await respond(data);
    self.postMessage(bytes, { transfer: [bytes.buffer] });
  } catch (error) {
    self.postMessage(error instanceof Error ? error.message : String(error));
  }
};
