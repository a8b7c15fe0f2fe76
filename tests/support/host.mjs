// A copy of the site outside the checkout, as a stranger would host it.

import { spawn } from "node:child_process";
import { once } from "node:events";

/** Serves a folder with Python's own server, on a free port. */
export async function host(folder) {
  const server = spawn("python3", ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [line] = await once(server.stdout, "data");
  const stop = async () =>
    server.exitCode === null && !server.killed && server.kill() && once(server, "exit");
  return { origin: `http://127.0.0.1:${String(line).match(/port (\d+)/)[1]}`, stop };
}
