import { requireOpenJourneys } from "#lib/airline/order.ts";
import { seatMap } from "#lib/airline/seats.ts";
import { refuse } from "#lib/gate/failure.ts";
import type { ToolContext } from "#lib/gate/tool.ts";
import { takenSeatsOn } from "./inventory.ts";
import { requireLiveOrder } from "./orders.ts";

/** The named flight of an order, or its next one, with the cabin as it stands. */
export async function requireSeating(
  context: ToolContext,
  { reference, flight }: { reference?: string | undefined; flight?: string | undefined },
) {
  const order = await requireLiveOrder(context, reference);
  const open = requireOpenJourneys(order, context.now).flat();
  const flights = open.map((segment) => segment.flight);
  const segment = flight ? open.find((other) => other.flight === flight) : open[0];
  if (!segment) {
    refuse("not_found", `${order.reference} has no open flight ${flight}.`, `Choose from ${flights.join(", ")}.`);
  }
  return { order, segment, flights, seats: seatMap(segment, await takenSeatsOn(context, segment)) };
}
