import { context } from "esbuild";

export interface Server {
  url: string;
  close(): Promise<void>;
}

/** Serves the files of `folder` on loopback. With no `port` it takes the first free one from 8000. */
export async function serve(folder: string, port?: number): Promise<Server> {
  const server = await context({});
  const options = { servedir: folder, host: "127.0.0.1" };
  const address = await server.serve(port === undefined ? options : { ...options, port });
  return { url: `http://127.0.0.1:${address.port}/`, close: () => server.dispose() };
}
