// Nodes that the launcher starts, on a free loopback port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const launcher = join(import.meta.dirname, "../../../shardbook");

export async function serve(...settings) {
  const node = spawn(launcher, ["serve", "-Ehttp.port=0", ...settings], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const stop = async () => node.kill() && (await once(node, "exit"));
  for await (const line of createInterface(node.stdout)) {
    const url = line.match(/https?:\S+/)?.[0];
    if (url) return { url, stop };
  }
  throw new Error("the node did not start");
}
