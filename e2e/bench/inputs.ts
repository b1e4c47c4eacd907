// What the benchmarks run on: a folder of IR, and inputs of any size.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ROOT } from "../site";
import { OURS, succeeds, THEIRS } from "./measure";

const times = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, n) => part(n)).join("");

/** The files of the corpus that both compilers take. */
export function compiling(): string[] {
  const folders = (process.env.CORPUS || "static/examples").split(" ").map((folder) => resolve(ROOT, folder));
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const sources = files.filter((file) => file.endsWith(".ll")).map((file) => readFileSync(file, "utf8"));
  return sources.filter((source) => succeeds(OURS, source) && succeeds(THEIRS, source));
}

/** One module of at least so many lines, from renamed copies of the sources. */
export function linked(sources: string[], lines: number): string {
  const folder = mkdtempSync(join(tmpdir(), "wavelens-"));
  const files: string[] = [];
  for (let left = lines; left > 0; ) {
    let text = (sources[files.length % sources.length] ?? "").replace(/^(?:target |;).*/gm, "");
    for (const [, symbol] of text.matchAll(/^(?:define [^@]*)?@([\w.]+)/gm)) {
      text = text.replace(new RegExp(`@${symbol}(?![\\w.])`, "g"), `@${symbol}_${files.length}`);
    }
    files.push(join(folder, `${files.length}.ll`));
    writeFileSync(files.at(-1) ?? "", text);
    left -= text.match(/^(?: |define|})/gm)?.length ?? 1;
  }
  const options = { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" } as const;
  const input = execFileSync("llvm-link-22", ["-S", ...files], options);
  rmSync(folder, { recursive: true });
  return execFileSync("opt-22", ["-S", "-strip-debug"], { ...options, input });
}

const HEAD = "define amdgpu_ps void @main(ptr addrspace(1) inreg %p, i32 %i, float %x0) {\nb0:\n";
const tail = (n: number) =>
  `  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x${n}, float %x0, float %x0, float 1.0, i1 true, i1 true)
  ret void\n}\n`;
const load = (n: number) => `  %j${n} = xor i32 %i, ${n}
  %p${n} = getelementptr float, ptr addrspace(1) %p, i32 %j${n}
  %l${n} = load float, ptr addrspace(1) %p${n}\n`;

export function longBlock(steps: number): string {
  const step = (n: number) => `${load(n)}  %x${n + 1} = call float @llvm.fma.f32(float %x${n}, float %l${n}, float 0.5)
  store float %x${n + 1}, ptr addrspace(1) %p${n}\n`;
  return HEAD + times(steps, step) + tail(steps);
}

export function manyBlocks(branches: number): string {
  const branch = (n: number) => `  %c${n} = fcmp olt float %x${n}, ${n}.0
  br i1 %c${n}, label %t${n}, label %b${n + 1}
t${n}:\n${load(n)}  br label %b${n + 1}
b${n + 1}:
  %x${n + 1} = phi float [ %x${n}, %b${n} ], [ %l${n}, %t${n} ]\n`;
  return HEAD + times(branches, branch) + tail(branches);
}

export function manyFunctions(count: number): string {
  return times(count, (n) => longBlock(3 + (n % 5)).replace("@main", `@f${n}`));
}

export function deepLoops(depth: number): string {
  const head = (n: number) => `  br label %b${n + 1}
b${n + 1}:
  %x${n + 1} = phi float [ %x${n}, %b${n} ], [ %l${n}, %e${n} ]\n`;
  const latch = (n: number) => `  br label %e${n}
e${n}:\n${load(n)}  %c${n} = fcmp olt float %l${n}, %x${n + 1}
  br i1 %c${n}, label %b${n + 1}, label %o${n}
o${n}:\n`;
  return HEAD + times(depth, head) + times(depth, (n) => latch(depth - 1 - n)) + tail(depth);
}

export function longListing(lines: number): string {
  const block = (n: number) => `l${n}:
  global_load_b32 v${2 + (n % 60)}, v[0:1], off offset:${(n % 500) * 4}
  s_load_b32 s4, s[0:1], 0x0
  s_waitcnt vmcnt(0) lgkmcnt(0)
  v_fma_f32 v100, v${2 + (n % 60)}, s4, v100
  v_rcp_f32 v101, v100
  s_waitcnt_depctr depctr_va_vdst(0)
  v_add_f32 v100, v101, v100
  s_cmp_lg_u32 s4, ${n}
  s_cbranch_scc1 l${n % 3 === 0 ? n : n + 1}\n`;
  return `${times(lines / 10, block)}l${lines / 10}:\n  s_endpgm\n`;
}
