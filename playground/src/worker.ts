// Runs the minifier off the page's thread.

import { refusal, type Job, type Reply } from "./protocol";

interface Minifier {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  respond(): number;
  buffer(): number;
}

// Unlike `compileStreaming`, this works on a host that does not know the MIME type of `.wasm`.
const compiled = fetch("halfkilo.wasm").then(async (response) =>
  WebAssembly.compile(await response.arrayBuffer()),
);

/** Each job gets a fresh instance, so neither a crash nor used memory outlives it. */
async function minify(module: WebAssembly.Module, job: Job): Promise<Reply> {
  function bytesAt(address: number, length: number): Uint8Array {
    return new Uint8Array(minifier.memory.buffer, address >>> 0, length);
  }
  /** See `wasm/nfc`. */
  function normalize(address: number, length: number, capacity: number): number {
    const text = new TextDecoder().decode(bytesAt(address, length)).normalize("NFC");
    return new TextEncoder().encodeInto(text, bytesAt(address, capacity)).written;
  }

  const start = performance.now();
  const imports = { page: { normalize } };
  const minifier = (await WebAssembly.instantiate(module, imports)).exports as unknown as Minifier;
  const request = new TextEncoder().encode(
    JSON.stringify({ ...job, source: job.source.toWellFormed() }),
  );
  bytesAt(minifier.reserve(request.length), request.length).set(request);
  const length = minifier.respond();
  const reply = JSON.parse(new TextDecoder().decode(bytesAt(minifier.buffer(), length))) as Reply;
  return { ...reply, milliseconds: performance.now() - start };
}

function explainCrash(error: unknown): Reply {
  // Browsers differ in what they throw for a full stack, and in how they word it.
  const cause = /stack|recursion|out of bounds/i.test(String(error))
    ? "This code is nested too deeply for a browser"
    : "The minifier ran out of memory on this code, or crashed";
  return refusal(`${cause}. Try -O0, or the command line.`);
}

self.onmessage = async ({ data }: MessageEvent<Job>): Promise<void> => {
  const reply = await compiled.then(
    (module) => minify(module, data).catch(explainCrash),
    () => refusal("The minifier could not be loaded. Reload the page to try again."),
  );
  self.postMessage(reply);
};
