/** The editor itself. It is large, so it is imported only when the studio is opened. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface Options {
  text: string;
  limit: number;
  onEdit(text: string): void;
  onTooLong(): void;
  onRun(): void;
}

export interface Editor {
  show(text: string): void;
  goToLine(line: number): void;
  destroy(): void;
}

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--candidate)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--new)" },
  { tag: tags.string, color: "var(--pass)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--old)", fontWeight: 700 },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "0.8125rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--sunken)", color: "var(--muted)", border: "none" },
  ".cm-activeLineGutter": { background: "var(--line)", color: "var(--ink)" },
});

/** Tab indents, so it would trap the keyboard. After Escape it moves the focus instead. */
const wayOut = EditorView.domEventObservers({
  keydown(event, view) {
    if (event.key === "Escape") view.setTabFocusMode(true);
    else if (event.key !== "Tab" && event.key !== "Shift") view.setTabFocusMode(false);
  },
  blur: (_, view) => view.setTabFocusMode(false),
});

/** Typing over coloured text, Chromium would keep the colour as a style that the policy forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), {
      userEvent: "input.type",
      scrollIntoView: true,
    });
    return true;
  },
});

export function mount(host: HTMLElement, options: Options): Editor {
  // In a shadow root CodeMirror builds its styles as objects, which the page's policy allows.
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const run = () => {
    options.onRun();
    return true;
  };
  const view = new EditorView({
    parent: root,
    root,
    doc: options.text,
    extensions: [
      lineNumbers(),
      highlightActiveLineGutter(),
      history(),
      indentOnInput(),
      indentUnit.of("    "),
      bracketMatching(),
      python(),
      syntaxHighlighting(colours),
      theme,
      wayOut,
      typeOverSelection,
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({
        "aria-label": "Your code",
        "aria-description": "Tab indents. To leave the editor, press Escape and then Tab.",
        tabindex: "0",
      }),
      EditorState.changeFilter.of(({ newDoc, startState }) => {
        const fits = newDoc.length <= Math.max(options.limit, startState.doc.length);
        if (!fits) options.onTooLong();
        return fits;
      }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) options.onEdit(state.doc.toString());
      }),
    ],
  });
  return {
    show(text) {
      const { doc } = view.state;
      if (text === doc.toString()) return;
      const changes = { from: 0, to: doc.length, insert: text };
      view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true, filter: false });
    },
    goToLine(line) {
      const { doc } = view.state;
      const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
      const effects = EditorView.scrollIntoView(from, { y: "center" });
      view.dispatch({ selection: { anchor: from, head: to }, effects });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}
