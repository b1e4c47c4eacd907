// CodeMirror, as the few calls that the page makes of it.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import {
  Annotation,
  Compartment,
  EditorState,
  StateEffect,
  StateField,
  type Text,
  type Transaction,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import "./adopted-styles";
import { LANGUAGES } from "./languages";

/** Replaces `remove` whole lines, from `line` on. */
interface Edit {
  line: number;
  remove: number;
  insert: string[];
}

interface Problem {
  severity: "error" | "warning";
  line: number;
  column: number;
  rule: string;
  message: string;
  fix: Edit[];
}

const fromPage = Annotation.define<boolean>();
const setLinked = StateEffect.define<DecorationSet>();
const linkedLine = Decoration.line({ class: "linked" });
const linked = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setLinked))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

const lineOf = (doc: Text, number: number) => doc.line(Math.min(Math.max(number, 1), doc.lines));

function extent(doc: Text, problem: Problem): { from: number; to: number } {
  const line = lineOf(doc, problem.line);
  if (problem.column === 0) return { from: line.to - line.text.trimStart().length, to: line.to };
  const start = [...line.text].slice(0, problem.column - 1).join("").length;
  const word = /^(?:[%@]?[\w.$-]+|.)?/.exec(line.text.slice(start))?.[0] ?? "";
  return { from: line.from + start, to: line.from + start + word.length };
}

/**
 * Takes plain typing away from the browser, whose own editing of the highlighted text costs more than compiling it.
 * Composition, corrections and whatever else reaches beyond the selection stay the browser's.
 */
function typeDirectly(event: InputEvent, view: EditorView): boolean {
  // Chromium gives no target in plain text.
  const selection = getSelection();
  const range = event.getTargetRanges()[0] ?? (selection?.rangeCount ? selection.getRangeAt(0) : undefined);
  if (event.inputType !== "insertText" || !event.data || !event.cancelable || view.compositionStarted || !range)
    return false;
  const { from, to } = view.state.selection.main;
  const isSelection =
    view.posAtDOM(range.startContainer, range.startOffset) === from &&
    view.posAtDOM(range.endContainer, range.endOffset) === to;
  if (isSelection)
    view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  return isSelection;
}

export class Editor {
  readonly #view: EditorView;
  readonly #language = new Compartment();
  /** The text that the problems were found in. A fix applies to no other. */
  #checked: Text | undefined;
  #problems: Problem[] = [];

  constructor(
    parent: Element,
    text: string,
    onChange: (text: string) => void,
    onPoint: (line: number) => void,
    onLink: (link: string) => void,
  ) {
    const extensions = [
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      search({ top: true }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      linked,
      this.#language.of(LANGUAGES.ir),
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      EditorView.domEventHandlers({
        beforeinput: typeDirectly,
        mousemove(event, view) {
          const height = event.clientY - view.documentTop;
          const block = view.lineBlockAtHeight(height);
          onPoint(height > block.bottom ? 0 : view.state.doc.lineAt(block.from).number);
        },
        mouseleave: () => onPoint(0),
        // The page opens a dropped file; CodeMirror would paste it as well.
        drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0,
        paste(event) {
          const pasted = event.clipboardData?.getData("text/plain").trim() ?? "";
          const isLink = /^https?:\/\/\S+(?:#\S+|\/(?:z|clientstate)\/\S+)$/.test(pasted);
          if (isLink) onLink(pasted);
          return isLink;
        },
      }),
    ];
    // The page hears of a change before the editor draws it, so that the compiler starts sooner.
    const dispatchTransactions = (all: readonly Transaction[], view: EditorView) => {
      const own = all.filter((change) => !change.annotation(fromPage));
      const last = own.at(-1);
      if (last && own.some((change) => change.docChanged)) onChange(last.newDoc.toString());
      else if (last?.selection) onPoint(last.newDoc.lineAt(last.selection.main.head).number);
      view.update(all);
    };
    const state = EditorState.create({ doc: text, extensions });
    this.#view = new EditorView({ parent, state, dispatchTransactions });
  }

  /** Undo brings the old text back. */
  setText(text: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#view.dispatch({ changes, annotations: fromPage.of(true) });
  }

  setLanguage(key: keyof typeof LANGUAGES): void {
    this.#view.dispatch({ effects: this.#language.reconfigure(LANGUAGES[key]) });
  }

  setProblems(problems: Problem[]): void {
    const { state } = this.#view;
    const unchanged = problems.length === 0 && this.#problems.length === 0;
    this.#problems = problems;
    this.#checked = state.doc;
    if (unchanged) return;
    const diagnostics = problems.map(
      (problem, index): Diagnostic => ({
        ...extent(state.doc, problem),
        severity: problem.severity,
        message: problem.message.replaceAll("`", ""),
        source: problem.rule,
        actions: problem.fix.length > 0 ? [{ name: "Fix", apply: () => this.fix(index) }] : [],
      }),
    );
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  fix(index: number): void {
    const { doc } = this.#view.state;
    if (doc !== this.#checked) return;
    const startOf = (line: number) => (line > doc.lines ? doc.length : lineOf(doc, line).from);
    const changes = (this.#problems[index]?.fix ?? []).map(({ line, remove, insert }) => ({
      from: startOf(line),
      to: startOf(line + remove),
      insert: (line > doc.lines ? "\n" : "") + insert.map((text) => `${text}\n`).join(""),
    }));
    this.#view.dispatch({ changes, userEvent: "input.fix" });
  }

  /** Highlights the lines from `first` up to `end`. */
  link(first: number, end: number, reveal: boolean): void {
    const { doc } = this.#view.state;
    const marks = [];
    for (let line = Math.max(first, 1); line < end && line <= doc.lines; line++) {
      marks.push(linkedLine.range(doc.line(line).from));
    }
    const scroll = reveal && marks[0] ? [EditorView.scrollIntoView(marks[0].from, { yMargin: 40 })] : [];
    this.#view.dispatch({ effects: [setLinked.of(Decoration.set(marks)), ...scroll] });
  }

  goTo(index: number): void {
    const problem = this.#problems[index];
    if (!problem) return;
    this.#view.dispatch({ selection: { anchor: extent(this.#view.state.doc, problem).from }, scrollIntoView: true });
    this.#view.focus();
  }
}
