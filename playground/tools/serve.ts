// Usage: serve.ts DIR [PORT]

import { serve } from "./server";

const [site = "", port = ""] = process.argv.slice(2);
try {
  const { url } = await serve(site, port ? Number(port) : undefined);
  console.log(`The playground is at ${url} (Ctrl-C stops it)`);
} catch (error) {
  console.error(`playground: cannot serve on port ${port}: ${String(error)}`);
  process.exit(1);
}
