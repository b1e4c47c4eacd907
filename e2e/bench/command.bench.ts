import { test } from "@playwright/test";
import { compiling, deepLoops, linked, longBlock, longListing, manyBlocks, manyFunctions } from "./inputs";
import { figure, INPUT, milliseconds, OURS, peakMegabytes, percentile, row, THEIRS, WAVELENS } from "./measure";

const CHECK = `${WAVELENS} check --mcpu=gfx1100 ${INPUT}`;

test("the corpus, and one large module of it", () => {
  const sources = compiling();
  const ratios = sources.map((source) => milliseconds(THEIRS, source) / milliseconds(OURS, source));
  const [median, worst] = [percentile(ratios, 0.5), percentile(ratios, 0)];
  const result = `median ${figure(median)}x llc, worst ${figure(worst)}x`;
  row(`Whole process, ${sources.length} files`, result, "10x, 5x", median >= 10 && worst >= 5);

  const module = linked(sources, 20_000);
  const [ours, theirs] = [milliseconds(OURS, module), milliseconds(THEIRS, module)];
  row("Module of 20,000 lines", `${figure(ours)} ms, ${figure(theirs / ours)}x llc`, "10x", theirs >= 10 * ours);
  const [used, byLlc] = [peakMegabytes(OURS, module), peakMegabytes(THEIRS, module)];
  row("Its peak memory", `${figure(used)} MB, llc ${figure(byLlc)} MB`, "a quarter", 4 * used < byLlc);
});

for (const [name, make, size, command] of [
  ["steps in one block", longBlock, 400, OURS],
  ["branches", manyBlocks, 100, OURS],
  ["functions", manyFunctions, 200, OURS],
  ["nested loops", deepLoops, 10, OURS],
  ["lines to check", longListing, 10_000, CHECK],
] as const) {
  test(`ten times the ${name}`, () => {
    const [small, large] = [milliseconds(command, make(size)), milliseconds(command, make(size * 10))];
    const memory = peakMegabytes(command, make(size * 10)) / peakMegabytes(command, make(size));
    const result = `${figure(large)} ms; ${figure(large / small)}x the time, ${figure(memory)}x the memory`;
    row(`From ${size} to ${size * 10} ${name}`, result, "15x", large <= 15 * small && memory <= 15);
  });
}

test("the other commands", () => {
  const time = (line: string, input: string) => figure(milliseconds(`${WAVELENS} ${line}`, input));
  const both = (line: string, small: string, large: string, sizes: string) =>
    row(`\`${line.split(" ")[0]}\`, ${sizes}`, `${time(line, small)} ms, ${time(line, large)} ms`);
  for (const command of ["check", "fix", "fmt"]) {
    both(`${command} --mcpu=gfx1100 ${INPUT}`, longListing(100), longListing(100_000), "100 and 100,000 lines");
  }
  for (const command of ["diff", "link"])
    both(`${command} ${INPUT}`, longBlock(20), manyFunctions(200), "100 and 5,000 lines");
  row("`test`, two RUN lines", `${time("test static/examples/run-lines.ll", "")} ms`);
  row("`llvm-spirv -to-binary`", `${time("llvm-spirv -to-binary static/examples/predicates.spt -o -", "")} ms`);
});
