// Usage: bench.ts DIR. Prints the download's size and the time of a 10 KB program as Markdown.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { paste, start } from "./browser";

const RUNS = 21;
const [site = ""] = process.argv.slice(2);

function read(path: string): string {
  return readFileSync(join(import.meta.dirname, "../..", path), "utf8");
}

/** elvis, with two golf tasks beside it: ordinary code, all of which is alive. */
function program(): string {
  const tasks = ["sudoku", "roman"];
  const modules = tasks.map(
    (name) =>
      `mod ${name} {\n${read(`bench/inputs/golf/${name}/main.rs`).replace("fn main", "pub fn main")}}\n`,
  );
  const calls = tasks.map((name) => `${name}::main();`).join(" ");
  const elvis = read("golf/elvis/explained.rs").replace(/^fn main.*\{$/m, `$& ${calls}`);
  return elvis + modules.join("");
}

const files = readdirSync(site).filter((name) => name !== "licenses.txt");
const gzipped = (name: string): number =>
  gzipSync(readFileSync(join(site, name)), { level: 9 }).length;
const download = files.reduce((sum, name) => sum + gzipped(name), 0);

const session = await start(site);
try {
  const [page, source] = [await session.open(), program()];
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    await paste(page, `${source}// ${run}`);
    await page.locator('[data-state="done"]').waitFor({ timeout: 1000 });
    times.push(parseInt(await page.locator("#time").innerText()));
  }
  const [first = 0] = times;
  const median = times.toSorted((a, b) => a - b)[RUNS >> 1] ?? 0;
  const [bytes, length] = [download, Buffer.byteLength(source)].map((it) =>
    it.toLocaleString("en"),
  );
  console.log(`| Playground | Measured | Target |
|---|--:|--:|
| Download, gzipped | ${bytes} bytes | 800,000 |
| of which the minifier | ${gzipped("halfkilo.wasm").toLocaleString("en")} bytes | |
| -O1 on ${length} bytes in Chromium, median of ${RUNS} edits | ${median} ms | 100 |
| the first of those edits | ${first} ms | |`);
} finally {
  await session.close();
}
