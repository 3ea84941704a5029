// Ties the page together: an edit or a setting makes a job, and the reply is shown.

import { addSwitches, commandLine, readSettings, showSettings } from "./controls";
import { byId, make, part } from "./dom";
import {
  lineAndColumn,
  markProblem,
  offsetOf,
  resultEditor,
  setText,
  sourceEditor,
} from "./editors";
import { EXAMPLES } from "./examples";
import { Minifier } from "./minifier";
import { lighting, Names } from "./names";
import type { Job, Problem, Reply, Result } from "./protocol";
import { showReport } from "./report";
import { fromFragment, store, stored, toFragment } from "./saving";

const TOAST_MS = 4000;

const minifier = new Minifier(showReply);
const source = sourceEditor(changed, lighting);
const names = new Names(source);
const output = resultEditor(names.extension);
const menu = byId("examples", HTMLSelectElement);
/** The result for the source and settings on the page, if there is one. */
let result: Result | null = null;
let toastTimer = 0;

function currentJob(): Job {
  return { source: source.state.doc.toString(), settings: readSettings() };
}

function changed(): void {
  const job = currentJob();
  const example = EXAMPLES.find((it) => it.source === job.source);
  menu.value = example?.name ?? "";
  part("at-o2").textContent = example?.sizeAtO2
    ? `-O2 makes it ${example.sizeAtO2.toLocaleString("en")} bytes`
    : "";
  byId("pass-switches", HTMLFieldSetElement).disabled = job.settings.level === "0";
  if (!store(job)) toast("This browser will not keep the text over a reload.");
  // A reload must bring back the edits, and not the link that they started from.
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  result = null;
  names.reset(null);
  document.body.dataset.state = "working";
  minifier.submit(job);
}

function showReply(reply: Reply): void {
  addSwitches(reply.passes ?? []);
  const settings = readSettings();
  result = reply.result;
  part("command").replaceChildren(
    ...commandLine(settings).flatMap((flag) => [make("span", "", flag), " "]),
  );
  markProblem(source, reply.error);
  names.reset(result);
  // After an error the last result stays, dimmed, so the page does not flicker as one types.
  if (reply.error) {
    part("messages").replaceChildren(problemMessage(reply.error));
  } else {
    setText(output, reply.result.text);
    showReport(reply.result, settings);
    part("messages").replaceChildren(
      ...reply.result.warnings.map((it) => make("p", "warning", it)),
    );
    part("time").textContent = `${Math.round(reply.milliseconds ?? 0)} ms`;
  }
  for (const id of ["copy", "save"]) byId(id, HTMLButtonElement).disabled = !result;
  document.body.dataset.state = result ? "done" : "failed";
}

function problemMessage({ message, place }: Problem): HTMLElement {
  if (!place) return make("p", "error", message);
  const link = make("button", "link", `Line ${lineAndColumn(place)[0]}`);
  link.onclick = (): void => {
    source.dispatch({
      selection: { anchor: offsetOf(source.state.doc, place) },
      scrollIntoView: true,
    });
    source.focus();
  };
  return make("p", "error", link, `: ${message}`);
}

function toast(message: string): void {
  part("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => {
    part("toast").replaceChildren();
  }, TOAST_MS);
}

async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied the ${what}.`);
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    toast(`The browser refused to copy the ${what}. Select it, and copy it by hand.`);
  }
}

function save(text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: "small.rs" }).click();
  URL.revokeObjectURL(href);
}

async function share(): Promise<void> {
  history.replaceState(null, "", `#${await toFragment(currentJob())}`);
  await copy(location.href, "link in the address bar");
}

/** This is an edit like any other, so undo brings back the text that it replaces. */
function open(job: Job): void {
  showSettings(job.settings);
  setText(source, job.source);
  source.scrollDOM.scrollTo(0, 0);
  changed();
}

async function openLink(fragment: string): Promise<void> {
  if (!fragment) return;
  const job = await fromFragment(fragment);
  if (job) open(job);
  else toast("The link is cut short, damaged or too large, so it was not opened.");
}

menu.append(...EXAMPLES.map(({ name }) => new Option(name)));
menu.onchange = (): void => {
  open(EXAMPLES.find(({ name }) => name === menu.value) ?? currentJob());
};
part("settings").oninput = changed;
part("passes").oninput = changed;
part("copy").onclick = (): unknown => result && copy(result.text, "result");
part("save").onclick = (): void => {
  if (result) save(result.text);
};
part("copy-command").onclick = (): unknown =>
  copy(commandLine(readSettings()).join(" "), "command");
part("share").onclick = share;
window.onhashchange = (): unknown => openLink(location.hash.slice(1));

const fragment = location.hash.slice(1);
open(stored() ?? EXAMPLES[0]);
void openLink(fragment);
