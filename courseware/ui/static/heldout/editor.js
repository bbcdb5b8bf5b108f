// A code editor in place of a textarea. Its shadow root lets it style itself under a strict CSP.
import * as cm from "../vendor/codemirror/codemirror.min.js";

const { tags } = cm;
const colours = cm.HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--busy)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "bold" },
]);
const theme = cm.EditorView.theme({
  "&": { height: "26rem", fontSize: "0.875rem", outline: "none !important" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  ".cm-content": { caretColor: "var(--ink) !important" },
  ".cm-gutters": { background: "var(--sunk) !important", color: "var(--muted) !important", border: "none !important" },
  ".cm-activeLine": { background: "color-mix(in srgb, var(--accent) 6%, transparent) !important" },
});

// Left to itself, Chromium gives the new text the old text's colour in a style attribute.
function typeOverSelection({ inputType, data }, view) {
  if (inputType !== "insertText" || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data ?? "\n"), { userEvent: "input.type" });
  return true;
}

// Returns a function that replaces the text.
export function edit(textarea, onSubmit) {
  const host = Object.assign(document.createElement("div"), { className: "editor" });
  textarea.before(host);
  const root = host.attachShadow({ mode: "open" });
  const submit = { key: "Mod-Enter", run: () => (onSubmit(), true) };
  const view = new cm.EditorView({
    root,
    parent: root,
    doc: textarea.value,
    extensions: [
      cm.EditorView.lineWrapping, cm.lineNumbers(), cm.highlightActiveLine(), cm.history(), cm.bracketMatching(), cm.indentOnInput(),
      cm.indentUnit.of("    "), cm.pythonLanguage, cm.syntaxHighlighting(colours), theme,
      cm.keymap.of([submit, cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      cm.EditorView.contentAttributes.of({ "aria-label": "Your code", tabindex: "0" }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        textarea.value = state.doc.toString();
        textarea.dispatchEvent(new Event("input"));
      }),
    ],
  });
  textarea.hidden = true;
  return (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
}
