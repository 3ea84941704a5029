// Usage: screenshot.ts DIR FILE.png. The opening page, with the pointer on one of the snake's names.

import { pointAt, start } from "./browser";

const [site = "", path = ""] = process.argv.slice(2);
const session = await start(site);
try {
  const page = await session.open({ viewport: { width: 1440, height: 820 }, colorScheme: "dark" });
  const result = await page.getByLabel("Minified result").innerText();
  await pointAt(page, /\w\.push/.exec(result)?.[0] ?? "main");
  // The time differs from run to run.
  const style = "#time { visibility: hidden }";
  await page.screenshot({ path, style, fullPage: true, animations: "disabled" });
  console.log(`Wrote ${path}`);
} finally {
  await session.close();
}
