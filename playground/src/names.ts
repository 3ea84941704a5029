// Tells the story of the name under the pointer or the cursor in the result.

import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";
import { make, part } from "./dom";
import { lineAndColumn, offsetOf } from "./editors";
import type { Name, Result } from "./protocol";

const HINT = "Point at a name to see what it was, or why it was kept.";

const light = StateEffect.define<{ from: number; to: number }[]>();

/** Lets an editor light up the places of a name. */
export const lighting: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { docChanged, effects }): DecorationSet {
    const places = effects.find((effect) => effect.is(light))?.value;
    if (!places) return docChanged ? Decoration.none : lit;
    const mark = Decoration.mark({ class: "lit" });
    return Decoration.set(places.map(({ from, to }) => mark.range(from, to)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

function story(spelling: string, name: Name): (Node | string)[] {
  const facts = `${name.kind}, line ${lineAndColumn(name.place)[0]}`;
  const cause = name.cause ? `, on line ${lineAndColumn(name.cause)[0]}` : "";
  const code = (text: string): Node => make("code", "", text);
  return name.keptFor === undefined
    ? [code(spelling), " was ", code(name.original), ` (${facts})`]
    : [code(spelling), ` (${facts}) is kept: ${name.keptFor}${cause}`];
}

export class Names {
  private result: Result | null = null;
  private shown: Name | undefined;

  constructor(private readonly source: EditorView) {}

  /** For the result's editor. */
  readonly extension: Extension = [
    lighting,
    EditorView.domEventHandlers({
      mousemove: (event, view): void => {
        const at = view.posAtCoords(event);
        const edge = at === null ? null : view.coordsAtPos(at);
        // A position lies between two characters, and the pointer is on one of them.
        if (at !== null && edge) this.pointAt(view, [event.x < edge.left ? at - 1 : at]);
      },
    }),
    EditorView.updateListener.of(({ selectionSet, state, view }) => {
      const { head } = state.selection.main;
      if (selectionSet) this.pointAt(view, [head, head - 1]);
    }),
  ];

  /** With `null` the source has changed, and the old places no longer hold. */
  reset(result: Result | null): void {
    this.result = result;
    this.shown = undefined;
    part("name").replaceChildren(HINT);
  }

  private pointAt(view: EditorView, characters: number[]): void {
    const { uses = [], names = [], text = "" } = this.result ?? {};
    const use = characters
      .map((at) => uses.find(({ from, to }) => from <= at && at < to))
      .find(Boolean);
    const name = use && names[use.name];
    if (!name || name === this.shown) return;
    this.shown = name;
    part("name").replaceChildren(...story(text.slice(use.from, use.to), name));
    view.dispatch({ effects: light.of(uses.filter((other) => other.name === use.name)) });

    const from = offsetOf(this.source.state.doc, name.place);
    const to = from + name.original.length;
    this.source.dispatch({ effects: light.of(to > from ? [{ from, to }] : []) });
    // The editor's own scrolling would also move the page, away from under the pointer.
    const { scrollDOM } = this.source;
    const top = this.source.lineBlockAt(from).top;
    if (top < scrollDOM.scrollTop || top > scrollDOM.scrollTop + scrollDOM.clientHeight - 40) {
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
    }
  }
}
