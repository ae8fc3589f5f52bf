import { once } from "node:events";
import { connect } from "node:net";
import { openPool, type Pool } from "./pool.ts";

/** One connection that is cut when the server has sent it `maxBytes`, so that not even a single row can be more. */
export function openMetered(url: string, maxBytes: number, onCut: () => void): Pool {
  const { hostname, port } = new URL(url);
  async function socket() {
    const opened = connect(Number(port), hostname);
    await once(opened, "connect");
    return opened.on("data", () => {
      if (opened.bytesRead <= maxBytes) return;
      onCut();
      opened.destroy();
    });
  }
  return openPool(url, { max: 1, socket });
}
