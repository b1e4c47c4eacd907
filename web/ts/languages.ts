// Highlighting only: the compiler does the reading.

import { StreamLanguage } from "@codemirror/language";

type Rule = [pattern: RegExp, token: string | null];

const STRING: Rule = [/^c?"[^"]*"?/, "string"];
const NUMBER: Rule = [/^-?(?:0x[0-9a-f]+|\d+(?:\.\d*)?(?:e[-+]?\d+)?)\b/i, "number"];

/** `opening` rules apply only to the first word of a statement. */
function language(opening: Rule[], rules: Rule[]) {
  return StreamLanguage.define({
    languageData: { commentTokens: { line: ";" } },
    token(stream) {
      if (stream.eatSpace()) return null;
      const opens = /(?:^|[=:])\s*$/.test(stream.string.slice(Math.max(0, stream.pos - 40), stream.pos));
      for (const [pattern, token] of opens ? [...opening, ...rules] : rules) {
        if (!stream.match(pattern)) continue;
        // The browser walks all the editor's nodes on each keystroke, and a space between two tokens would be one more.
        if (token) stream.eatSpace();
        return token;
      }
      stream.next();
      return null;
    },
  });
}

const IR_TYPE =
  /^ptr addrspace\(\d+\)|^(?:i\d+|void|half|bfloat|float|double|fp128|ptr|label|metadata|token|addrspace|x(?= )|type|opaque)\b/;

export const LANGUAGES = {
  ir: language(
    [
      [/^[\w.$-]+:/, "labelName"],
      [IR_TYPE, "typeName"],
      [/^(?:tail )?[a-z_]+\b/, "keyword"],
    ],
    [
      [/^;.*/, "comment"],
      [/^%(?:"[^"]*"|[\w.$-]+)/, null],
      [/^@(?:"[^"]*"|[\w.$-]+)/, "labelName"],
      [/^[!#][\w.]*/, "meta"],
      STRING,
      NUMBER,
      [IR_TYPE, "typeName"],
      [/^(?:true|false|null|undef|poison|zeroinitializer)\b/, "number"],
      [/^\w+/, null],
    ],
  ),
  asm: language(
    [
      [/^[\w.$]+:(?=\s|$)/, "labelName"],
      [/^\.\w+/, "meta"],
      [/^(?:[sv]_|ds_|lds_|t?buffer_|global_|flat_|scratch_|image_|exp\b|export\b)\w*/i, "keyword"],
    ],
    [
      [/^(?:;|\/\/).*/, "comment"],
      [/^(?:[vsa](?:\d+\b|\[[^\]]*\])|(?:vcc|exec)(?:_lo|_hi)?\b|m0\b|scc\b|null\b)/i, "typeName"],
      STRING,
      NUMBER,
      [/^[\w.$]+/, null],
    ],
  ),
  spirv: language([], [[/^;.*/, "comment"], STRING, NUMBER, [/^[A-Z]\w*/, "keyword"], [/^\w+/, null]]),
};
