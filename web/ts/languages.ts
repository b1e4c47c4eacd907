// Highlighting only: the compiler does the reading. A keystroke looks at its own line and no other.

import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

type Token = "keyword" | "type" | "name" | "number" | "string" | "comment" | "meta";
type Rule = [pattern: RegExp, token: Token | null];

const STRING: Rule = [/c?"[^"]*"?/, "string"];
const NUMBER: Rule = [/-?(?:0x[0-9a-f]+|\d+(?:\.\d*)?(?:e[-+]?\d+)?)\b/, "number"];

/** The first rule that matches wins. `opening` rules apply only to the first word of a statement. */
function language(opening: Rule[], rules: Rule[], flags = ""): Extension {
  const all = [...opening, ...rules];
  // The browser walks all the editor's nodes on each keystroke, and a space between two tokens would be one more.
  const group = ([pattern, token]: Rule) => `(${pattern.source})${token ? " *" : ""}`;
  const first = opening.map((rule) => `(?<=(?:^|[=:])\\s{0,40})${group(rule)}`);
  const marks = all.map(([, token]) => token && Decoration.mark({ class: `tok-${token}` }));
  const matcher = new MatchDecorator({
    regexp: new RegExp(`(?=\\S)(?:${[...first, ...rules.map(group)].join("|")})`, `g${flags}`),
    decoration: (match) => marks.find((_, index) => match[index + 1]) ?? null,
  });
  const highlighter = ViewPlugin.define(
    (view) => ({
      marks: matcher.createDeco(view),
      update(update: ViewUpdate) {
        this.marks = matcher.updateDeco(update, this.marks);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
  return [highlighter, EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }])];
}

const IR_TYPE =
  /ptr addrspace\(\d+\)|(?:i\d+|void|half|bfloat|float|double|fp128|ptr|label|metadata|token|addrspace|x(?= )|type|opaque)\b/;

export const LANGUAGES = {
  ir: language(
    [
      [/[\w.$-]+:/, "name"],
      [IR_TYPE, "type"],
      [/(?:tail )?[a-z_]+\b/, "keyword"],
    ],
    [
      [/;.*/, "comment"],
      [/%(?:"[^"]*"|[\w.$-]+)/, null],
      [/@(?:"[^"]*"|[\w.$-]+)/, "name"],
      [/[!#][\w.]*/, "meta"],
      STRING,
      [/0x[HKLMR]?[\dA-Fa-f]+/, "number"],
      NUMBER,
      [IR_TYPE, "type"],
      [/(?:true|false|null|undef|poison|zeroinitializer)\b/, "number"],
      [/\w+/, null],
    ],
  ),
  asm: language(
    [
      [/[\w.$]+:(?=\s|$)/, "name"],
      [/\.\w+/, "meta"],
      [/(?:[sv]_|ds_|lds_|t?buffer_|global_|flat_|scratch_|image_|exp\b|export\b)\w*/, "keyword"],
    ],
    [
      [/(?:;|\/\/).*/, "comment"],
      [/[vsa](?:\d+\b|\[[^\]]*\])|(?:vcc|exec)(?:_lo|_hi)?\b|m0\b|scc\b|null\b/, "type"],
      STRING,
      NUMBER,
      [/[\w.$]+/, null],
    ],
    "i",
  ),
  spirv: language([], [[/;.*/, "comment"], STRING, NUMBER, [/[A-Z]\w*/, "keyword"], [/\w+/, null]]),
};
