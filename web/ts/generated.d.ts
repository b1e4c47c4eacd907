// The modules that wasm-bindgen writes, and the constants that site.ts fills in.

declare module "wavelens-page" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function start(spawn: () => Worker): void;
}

declare module "wavelens-compiler" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function answer(request: Uint8Array): Uint8Array<ArrayBuffer>;
}

declare module "wavelens-starter" {
  export { answer, default } from "wavelens-compiler";
}

declare const HAS_STARTER: boolean;
declare const RELEASE: string;
declare const FILES: string[];
