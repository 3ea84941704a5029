// The size against the budget, and the pictures of where the bytes are and went.

import { make, part } from "./dom";
import type { Result, Settings, Share } from "./protocol";

const ITEMS_SHOWN = 6;
/** Each kind of token has a colour of its own, whatever its rank. */
const KINDS = [
  "punctuation",
  "foreign names",
  "keywords",
  "shortened names",
  "strings",
  "numbers",
  "kept names",
];
const UNIT_NOUNS = { bytes: "byte", chars: "character", utf16: "UTF-16 unit" };

function figure(size: number): string {
  return size.toLocaleString("en");
}

function amount(size: number, { unit }: Settings): string {
  return `${figure(size)} ${UNIT_NOUNS[unit]}${size === 1 ? "" : "s"}`;
}

function filled(element: HTMLElement, size: number, whole: number): HTMLElement {
  element.style.setProperty("--share", `${(100 * Math.max(size, 0)) / Math.max(whole, 1)}%`);
  return element;
}

export function showReport(result: Result, settings: Settings): void {
  showSize(result, settings);
  showKinds(result);
  showItems(result.items);
  showSavings(result.savings, settings);
}

function showSize({ sizeBefore, sizeAfter }: Result, settings: Settings): void {
  const { budget } = settings;
  part("size-before").textContent = amount(sizeBefore, settings);
  part("size").textContent = amount(sizeAfter, settings);
  const meter = part("meter");
  if (budget === null) {
    part("verdict").textContent =
      `${Math.round((100 * sizeAfter) / Math.max(sizeBefore, 1))}% of the source`;
    filled(meter, sizeAfter, sizeBefore);
  } else {
    const side = sizeAfter > budget ? "over" : "under";
    const distance =
      sizeAfter === budget ? "exactly" : `${figure(Math.abs(sizeAfter - budget))} ${side}`;
    part("verdict").textContent = `${distance} the budget`;
    filled(meter, Math.min(sizeAfter, budget), Math.max(sizeAfter, budget));
  }
  part("result-pane").classList.toggle("over", budget !== null && sizeAfter > budget);
}

function showKinds({ kinds, sizeAfter }: Result): void {
  const colour = ({ name }: Share): string => `kind-${KINDS.indexOf(name) + 1}`;
  part("kinds").replaceChildren(
    ...kinds.map((kind) => filled(make("span", colour(kind)), kind.size, sizeAfter)),
  );
  part("legend").replaceChildren(
    ...kinds.map((kind) =>
      make("li", colour(kind), kind.name, make("span", "figure", figure(kind.size))),
    ),
  );
}

function showItems(items: Share[]): void {
  const [shown, rest] = [items.slice(0, ITEMS_SHOWN), items.slice(ITEMS_SHOWN)];
  if (rest.length > 0) {
    shown.push({
      name: `${figure(rest.length)} more`,
      size: rest.reduce((sum, item) => sum + item.size, 0),
    });
  }
  const largest = Math.max(...shown.map((item) => item.size));
  const row = ({ name, size }: Share): HTMLElement =>
    make(
      "li",
      "row",
      make("span", "", name),
      filled(make("span", "bar"), size, largest),
      make("span", "figure", figure(size)),
    );
  part("items").replaceChildren(...shown.map(row));
}

function showSavings(savings: Share[], settings: Settings): void {
  const saved = new Map(savings.map(({ name, size }) => [name, size]));
  const rows = [...part("passes").querySelectorAll<HTMLElement>(".row")];
  const savedBy = (row: HTMLElement): number => saved.get(row.dataset.pass ?? "") ?? 0;
  const largest = Math.max(...rows.map(savedBy));
  for (const row of rows) {
    const size = savedBy(row);
    filled(row, size, largest).classList.toggle("idle", size === 0);
    row.lastElementChild?.replaceChildren(size === 0 ? "" : figure(size));
  }
  // These steps have no switch here. Comments would also dwarf every other bar.
  const others = savings.filter(({ name }) => !rows.some((row) => row.dataset.pass === name));
  const words = others.map(({ name, size }) => `${name}: ${amount(size, settings)}`);
  part("other-savings").textContent = words.length > 0 ? `Besides these, ${words.join("; ")}.` : "";
}
