// Times whole processes, and prints the rows of a Markdown table.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../site";

/** Commands run in the checkout, and read the input that they are timed on from this file. */
export const INPUT = "target/bench/input";
const REPORT = "target/bench/report";
export const WAVELENS = "target/release/wavelens";
const FLAGS = `-mtriple=amdgcn -mcpu=gfx1150 -o - ${INPUT}`;
export const OURS = `${WAVELENS} llc ${FLAGS}`;
export const THEIRS = `llc-22 ${FLAGS}`;

function provide(input: string): void {
  mkdirSync(join(ROOT, "target/bench"), { recursive: true });
  writeFileSync(join(ROOT, INPUT), input);
}

/** Runs a tool that writes to `REPORT`. */
function report(tool: string, args: string[], input: string): string {
  provide(input);
  execFileSync(tool, args, { cwd: ROOT, stdio: ["ignore", "ignore", "pipe"] });
  return readFileSync(join(ROOT, REPORT), "utf8");
}

export function succeeds(command: string, input: string): boolean {
  provide(input);
  return spawnSync(command, { cwd: ROOT, shell: true, stdio: "ignore" }).status === 0;
}

/** The best of five runs, since other work on the machine only ever adds time. */
export function milliseconds(command: string, input: string): number {
  const args = ["--shell=none", "--runs=5", "--output=pipe", `--export-json=${REPORT}`, command];
  return JSON.parse(report("hyperfine", args, input)).results[0].min * 1000;
}

/** The median of five runs. */
export function peakMegabytes(command: string, input: string): number {
  const peak = () => Number(report("time", ["-f", "%M", "-o", REPORT, ...command.split(" ")], input)) / 1024;
  return percentile(Array.from({ length: 5 }, peak), 0.5);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

export const figure = (value: number) => value.toFixed(value < 100 ? 1 : 0);

export function row(what: string, result: string, goal = "", holds = true): void {
  console.log(`| ${what} | ${result} | ${goal}${holds ? "" : " (missed)"} |`);
}
