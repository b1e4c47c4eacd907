// The files beside the running script.

export const asset = (name: string) => new URL(name, import.meta.url).href;

// Not compileStreaming, which fails on a host that does not know the type application/wasm.
export async function compile(name: string): Promise<WebAssembly.Module> {
  const response = await fetch(asset(name));
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
