// Times whole processes, and prints the rows of a Markdown table.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../site";

export const WAVELENS = join(ROOT, "target/release/wavelens");
export const FLAGS = ["-mtriple=amdgcn", "-mcpu=gfx1150"];
export const OURS = [WAVELENS, "llc", ...FLAGS];
export const THEIRS = ["llc-22", ...FLAGS];

function run([program = "", ...args]: string[], input: string) {
  return spawnSync(program, args, { input, encoding: "utf8", stdio: ["pipe", "ignore", "pipe"], cwd: ROOT });
}

export const succeeds = (command: string[], input: string) => run(command, input).status === 0;

/** The best of several runs, since other work on the machine only ever adds time. */
export function milliseconds(command: string[], input: string, runs = 5): number {
  let best = Number.POSITIVE_INFINITY;
  for (let spent = 0, count = 0; count < runs && spent < 10_000; count++) {
    const start = performance.now();
    const { status, stderr } = run(command, input);
    const taken = performance.now() - start;
    if (status !== 0) throw new Error(`${command.join(" ")}: ${stderr}`);
    best = Math.min(best, taken);
    spent += taken;
  }
  return best;
}

export function peakMegabytes(command: string[], input: string): number {
  return (
    Number(
      run(["time", "-f", "%M", ...command], input)
        .stderr.trim()
        .split("\n")
        .at(-1),
    ) / 1024
  );
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

export const figure = (value: number) => value.toFixed(value < 100 ? 1 : 0);

export function row(what: string, result: string, goal = "", holds = true): void {
  console.log(`| ${what} | ${result} | ${goal}${holds ? "" : " (missed)"} |`);
}
