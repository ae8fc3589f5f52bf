import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { refuse } from "#lib/gate/failure.ts";
import type { Caller, Toolset } from "#lib/gate/tool.ts";
import type { Principal } from "#lib/identity/principal.ts";
import { airlineNow, runtime } from "#lib/runtime.ts";
import { Tracer } from "#lib/trace/tracer.ts";
import { loadTravellerToolset } from "#tools/toolsets.ts";

let loaded: { version: number; toolset: Promise<Toolset> } | undefined;

/** Loaded once; under `npm run dev`, again whenever the tools file changes. */
export function travellerToolset(): Promise<Toolset> {
  const { toolsFile } = runtime();
  const version = process.env.NODE_ENV === "development" ? statSync(toolsFile).mtimeMs : 0;
  if (loaded?.version !== version) {
    const toolset = loadTravellerToolset(toolsFile).catch((error) => {
      // The developer who just saved the file is the one looking at the page.
      if (version && error.name === "SetupError") refuse("internal", error.message, "Mend the file and send it again.");
      throw error;
    });
    // A database that was down must not be remembered as broken.
    toolset.catch(() => (loaded = undefined));
    loaded = { version, toolset };
  }
  return loaded.toolset;
}

export async function callerFor(principal: Principal, traceId: string = randomUUID()): Promise<Caller> {
  return { principal, toolset: await travellerToolset(), trace: new Tracer(principal, traceId), clock: airlineNow };
}
