// Serves dist/ as a plain static host would: under a sub-path, and with no type for wasm.

import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";

export const ROOT = join(import.meta.dirname, "..");
const DIST = join(ROOT, "dist");
const BASE = "/some/sub/path/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const HAS_STARTER = readdirSync(DIST, { recursive: true }).some((file) => file.includes("starter_bg.wasm"));

/** Every file that the first result needs, each compressed with brotli. */
export function downloadBytes(): number {
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const needed = files.filter((file) => file.name !== "compiler_bg.wasm");
  const sizes = needed.map((file) => brotliCompressSync(readFileSync(join(file.parentPath, file.name))).length);
  return sizes.reduce((sum, size) => sum + size);
}

export class Site {
  url = "";
  /** Changes what is served under a file name. */
  readonly rewrites = new Map<string, (text: string) => string>();

  readonly #server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", this.url);
    const file = pathname.slice(BASE.length) || "index.html";
    const bytes = pathname.startsWith(BASE) ? await readFile(join(DIST, file)).catch(() => undefined) : undefined;
    response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(this.rewrites.get(basename(file))?.(String(bytes)) ?? bytes);
  });

  async start(): Promise<void> {
    await new Promise<void>((listening) => this.#server.listen(0, "127.0.0.1", listening));
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${BASE}`;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
