import type { Memory } from "./memory.ts";
import { withoutDates } from "./message.ts";
import { positionIn } from "./pick.ts";
import { call, type Reply, say } from "./reply.ts";
import { has } from "./sentence.ts";
import type { BookedFlight } from "./transcript.ts";

// Works out which of the user's bookings a request means.

export const lookedUp = ({ calls }: Memory) => calls.find(({ tool }) => tool === "lookup_flights")?.result.rows;

/** The flights of the bookings that the task's messages could mean. */
export function narrow(rows: BookedFlight[], { messages, focus }: Memory, byDate: boolean): BookedFlight[] {
  return messages.reduce((left, message) => {
    const keep = (fits: (row: BookedFlight) => boolean) => {
      const references = left.filter(fits).map(({ reference }) => reference);
      return left.filter(({ reference }) => references.includes(reference));
    };
    if (message.reference) return keep(({ reference }) => reference === message.reference);
    if (message.flight) return keep(({ flight }) => flight === message.flight);

    for (const { city } of message.rejectedPlaces) {
      const spared = keep((row) => row.destination_city === city && row.journey === 0);
      left = left.filter((row) => !spared.includes(row));
    }
    for (const { city, end } of message.places) {
      // "My New York trip" is the one that goes there, before any that only leaves from there.
      const going = keep((row) => row.destination_city === city && row.journey === 0);
      left = end !== "origin" && going.length > 0 ? going : keep((row) => row.origin_city === city);
    }
    const days = byDate || message.dates.length > 1 ? message.dates[0] : undefined;
    if (days) return keep(({ departs }) => days.resolve({ near: departs.slice(0, 10) }).includes(departs.slice(0, 10)));

    const references = [...new Set(left.map(({ reference }) => reference))];
    const position = has(message, "my next, the next one") ? 0 : positionIn(withoutDates(message), references.length);
    const meant =
      position === undefined
        ? message.places.length === 0 && has(message, "that, it, this") && focus
        : references[position];
    return meant ? keep(({ reference }) => reference === meant) : left;
  }, rows);
}

const OR = new Intl.ListFormat("en", { type: "disjunction" });

function label(reference: string, rows: BookedFlight[]): string {
  const out = rows
    .filter((row) => row.reference === reference)
    .filter((row, _, [first]) => row.journey === first?.journey);
  return `${out[0]?.origin_city} to ${out.at(-1)?.destination_city} (${reference})`;
}

/** Looks up the user's flights, and goes on once exactly one booking fits. */
export function withBooking(
  memory: Memory,
  byDate: boolean,
  act: (flights: [BookedFlight, ...BookedFlight[]]) => Reply,
): Reply {
  const { booked = [] } = memory;
  const rows = lookedUp(memory) ?? (narrow(booked, memory, byDate).length > 0 ? booked : undefined);
  if (!rows) return call("lookup_flights", {});
  if (rows.length === 0) return say("You have no upcoming flights.");
  const [first, ...others] = narrow(rows, memory, byDate);
  if (!first) return say("None of your bookings matches that. These are the ones that you have.");
  const references = new Set([first, ...others].map(({ reference }) => reference));
  if (references.size > 1)
    return say(`Which booking do you mean: ${OR.format([...references].map((reference) => label(reference, rows)))}?`);
  return act([first, ...others]);
}

/** Without a hint, the booking last spoken of; and without that, the tool takes the next trip. */
export function withReference(memory: Memory, act: (reference: string | undefined) => Reply): Reply {
  const named = memory.messages.findLast(({ reference }) => reference)?.reference;
  if (named) return act(named);
  const hasHint = memory.messages.some(
    (message) =>
      message.places.length + message.dates.length > 0 ||
      message.flight ||
      (memory.booked && positionIn(message, 1) !== undefined),
  );
  if (hasHint) return withBooking(memory, true, ([{ reference }]) => act(reference));
  return act(memory.messages.some((message) => has(message, "next")) ? undefined : memory.focus);
}
