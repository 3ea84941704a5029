// The site in headless Chromium, for the tests, the benchmark and the screenshot.

import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";
import { serve } from "./server";

export interface Session {
  url: string;
  /** The page in a profile of its own, once it shows its first reply. */
  open(options?: BrowserContextOptions, url?: string): Promise<Page>;
  close(): Promise<void>;
}

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("install Chromium, or set CHROMIUM to its path");
  return found;
}

/** The site is served from a subfolder, so that a link from the host's root would fail. */
export async function start(site: string): Promise<Session> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const server = await serve(dirname(resolve(site)), 0);
  const home = `${server.url}${basename(site)}/`;
  return {
    url: home,
    async open(options = {}, url = home): Promise<Page> {
      const page = await (await browser.newContext(options)).newPage();
      page.setDefaultTimeout(120_000);
      await page.goto(url);
      await settled(page);
      return page;
    },
    async close(): Promise<void> {
      await browser.close();
      await server.close();
    },
  };
}

/** Waits for the reply to the latest change. */
export async function settled(page: Page): Promise<void> {
  await page.locator('body:not([data-state="working"])').waitFor();
}

/** Replaces the source as Select All and Paste do. */
export async function paste(page: Page, source: string): Promise<void> {
  const editor = page.getByLabel("Rust source");
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, source);
  await settled(page);
}

/** Moves the pointer onto the first character of the first `text` in the result. */
export async function pointAt(page: Page, text: string): Promise<void> {
  const { x, y } = await page.getByLabel("Minified result").evaluate((element, wanted) => {
    let offset = element.textContent.indexOf(wanted);
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    let node = walker.nextNode() as Text;
    for (; offset >= node.length; node = walker.nextNode() as Text) offset -= node.length;
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    const box = range.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, text);
  await page.mouse.move(x, y);
}
