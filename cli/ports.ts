import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";
import { SetupError } from "#lib/setup-error.ts";
import type { DataFolder } from "./data-folder.ts";

/** Returns the port that it got, which for port 0 is any free one. */
export async function listen(server: Server, port: number, host = "127.0.0.1"): Promise<number> {
  await once(server.listen(port, host), "listening");
  return (server.address() as AddressInfo).port;
}

export async function freePort(port = 0, host?: string): Promise<number> {
  const probe = createServer();
  const bound = await listen(probe, port, host);
  await once(probe.close(), "close");
  return bound;
}

/** The same port as last time if it is still free, and otherwise any. */
export async function rememberedPort(data: DataFolder, name: string): Promise<number> {
  const fresh = await freePort();
  return freePort(Number(data.keep(name, () => String(fresh)))).catch(() => fresh);
}

/** The addresses that the app will listen on. `localhost` is two, and a stranger on either would get its visitors. */
export async function claimableHosts(port: number, host = "localhost"): Promise<string[]> {
  const hosts: string[] = [];
  for (const address of host === "localhost" ? ["127.0.0.1", "::1"] : [host]) {
    try {
      await freePort(port, address);
      hosts.push(address);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EADDRINUSE")
        throw new SetupError(`Port ${port} is taken. Stop what uses it, or set PORT to another.`);
      // A machine without IPv6 does fine on the first address alone.
      if (hosts.length === 0)
        throw new SetupError(`Cannot listen on ${address}:${port} (${code}). Change PORT or SIMAIR_HOST.`);
    }
  }
  return hosts;
}
