import { gt } from "drizzle-orm";
import { segments } from "#db/schema/airline.ts";
import { todayAt } from "#lib/airline/fares.ts";
import { addDays } from "#lib/airline/format.ts";
import { journeysOn } from "#lib/airline/journey.ts";
import { pricePaidFor, segmentsOf } from "#lib/airline/order.ts";
import { type Cabin, CURRENCY } from "#lib/airline/rules.ts";
import { HOUR } from "#lib/airline/time.ts";
import { type Pool, transact } from "#lib/sources/pool.ts";
import { flightsBetween, type Within } from "#tools/queries/flights.ts";
import { loadSeatsLeft } from "#tools/queries/inventory.ts";
import { bookedFlights, placeOrder } from "#tools/queries/orders.ts";

export interface Trip {
  from: string;
  to: string;
  /** The trip is on the first flight with a seat that leaves at least this far ahead. */
  inHours: number;
  cabin?: Cabin;
}

type Traveller = Within["principal"] & { name: string };

/** Seeds trips as the owner, booked ten days ago, unless the traveller has one ahead. Returns their references. */
export function giveTrips(owner: Pool, traveller: Traveller, trips: Trip[], now: Date): Promise<string[]> {
  return transact(owner, "read write", undefined, async (db) => {
    const within = { db, principal: traveller };
    if ((await bookedFlights(within, gt(segments.departsAt, now), 1)).length > 0) return [];
    const references = [];
    for (const trip of trips) references.push(await giveTrip(within, traveller.name, trip, now));
    return references;
  });
}

async function giveTrip(within: Within, name: string, { from, to, inHours, cabin = "economy" }: Trip, now: Date) {
  const earliest = new Date(now.getTime() + inHours * HOUR);
  const flights = await flightsBetween(within, [from], [to]);
  const candidates = [0, 1, 2, 3, 4, 5, 6]
    .flatMap((days) => journeysOn(flights, [from], [to], addDays(todayAt(from, earliest), days)))
    .filter(([first]) => first.departsAt >= earliest.getTime())
    .sort((a, b) => a.length - b.length || a[0].departsAt - b[0].departsAt);
  const seatsLeft = await loadSeatsLeft(within, candidates.flat());
  const legs = candidates.find((journey) => seatsLeft(journey, cabin) > 0);
  if (!legs) throw new Error(`No seat is left from ${from} to ${to}`);

  const bookedAt = new Date(now.getTime() - 240 * HOUR);
  const journey = segmentsOf(legs, { journey: 0, cabin, passengers: 1, now: bookedAt });
  const paid = pricePaidFor(journey);
  return placeOrder(within, { passengers: [name], currency: CURRENCY, paid, journeys: [journey], bookedAt });
}
