import { callerFor } from "#app/caller.ts";
import { requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { Trips } from "#components/trips/trips.tsx";
import { viewOfCall } from "#lib/chat/view.ts";
import { callTool } from "#lib/gate/gate.ts";
import { pageToolset } from "#tools/toolsets.ts";

export const metadata = { title: "Trips" };

export default async function TripsPage({ searchParams }: { searchParams: Promise<{ page?: string }> }) {
  const principal = await requirePrincipal("/trips");
  const page = Number((await searchParams).page) || 1;
  const caller = { ...(await callerFor(principal)), toolset: pageToolset };
  return (
    <SignedIn principal={principal} path="/trips">
      <Trips page={page} listing={viewOfCall(await callTool(caller, "list_orders", { page }, "user"))} />
    </SignedIn>
  );
}
