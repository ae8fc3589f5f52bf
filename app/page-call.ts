import { callTool } from "#lib/gate/gate.ts";
import type { Principal } from "#lib/identity/principal.ts";
import type { Cards } from "#tools/cards.ts";
import { pageToolset } from "#tools/toolsets.ts";
import { callerFor } from "./caller.ts";

/** A page reads through the gate like everyone else. A failure goes to the error page. */
export async function cardFor<Name extends keyof Cards>(principal: Principal, tool: Name, input = {}) {
  const { result } = await callTool({ ...(await callerFor(principal)), toolset: pageToolset }, tool, input, "user");
  if (result.status !== "ok") throw new Error(`A page could not call ${tool}`);
  return result.card as Cards[Name];
}
