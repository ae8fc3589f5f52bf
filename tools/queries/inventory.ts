import { and, between, eq, inArray, sql } from "drizzle-orm";
import { inventory, takenSeats } from "#db/schema/airline.ts";
import { countOf, formatDay } from "#lib/airline/format.ts";
import type { Leg } from "#lib/airline/journey.ts";
import type { Segment } from "#lib/airline/order.ts";
import { CABIN_RULES, type Cabin } from "#lib/airline/rules.ts";
import { capacityOf } from "#lib/airline/seats.ts";
import { refuse } from "#lib/gate/failure.ts";
import type { Within } from "./flights.ts";

type Departure = Pick<Segment, "flight" | "date" | "cabin">;

const keyOf = ({ flight, date, cabin }: Departure) => `${flight} ${date} ${cabin}`;

/** Reads the given flights' inventory once, and answers how many seats a journey among them has left. */
export async function loadSeatsLeft({ db, principal }: Within, legs: Leg[]) {
  const dates = legs.map(({ date }) => date).sort();
  const [first, last] = [dates[0], dates.at(-1)];
  const flights = [...new Set(legs.map(({ flight }) => flight))];
  const isWanted = and(eq(inventory.tenantId, principal.tenantId), inArray(inventory.flight, flights));
  const rows =
    first && last
      ? await db
          .select()
          .from(inventory)
          .where(and(isWanted, between(inventory.date, first, last)))
      : [];
  const left = new Map(rows.map((row) => [keyOf(row), row.seatsLeft]));
  return (journey: Leg[], cabin: Cabin) =>
    Math.min(...journey.map((leg) => left.get(keyOf({ ...leg, cabin })) ?? capacityOf(cabin)));
}

export async function requireSeats(within: Within, wanted: Segment[]): Promise<void> {
  const seatsLeft = await loadSeatsLeft(within, wanted);
  for (const segment of wanted) if (seatsLeft([segment], segment.cabin) < segment.seats.length) refuseSoldOut(segment);
}

function refuseSoldOut({ flight, date, cabin, seats }: Segment): never {
  const lack = seats.length === 1 ? "is sold out" : `does not have ${countOf(seats.length, "seat")} left`;
  const message = `${CABIN_RULES[cabin].name} on ${flight}, ${formatDay(date)}, ${lack}.`;
  refuse("unavailable", message, "Choose another flight or cabin.");
}

/** Sells and returns seats. The sale is conditional, so of two buyers of the last seat only one gets it. */
export async function moveInventory(within: Within, { sell = [], release = [] }: Record<string, Segment[]>) {
  const { db, principal } = within;
  const moves = [
    ...release.map((segment) => ({ segment, change: segment.seats.length })),
    ...sell.map((segment) => ({ segment, change: -segment.seats.length })),
  ];
  for (const { segment, change } of inLockOrder(moves, (move) => move.segment)) {
    const { flight, date, cabin } = segment;
    const moved = await db
      .insert(inventory)
      .values({ tenantId: principal.tenantId, flight, date, cabin, seatsLeft: capacityOf(cabin) + change })
      .onConflictDoUpdate({
        target: [inventory.tenantId, inventory.flight, inventory.date, inventory.cabin],
        set: { seatsLeft: sql`${inventory.seatsLeft} + ${change}` },
        setWhere: sql`${inventory.seatsLeft} + ${change} >= 0`,
      })
      .returning();
    if (moved.length === 0) refuseSoldOut(segment);
  }
  for (const segment of release) await freeSeatsOn(within, segment, segment.seats);
}

/** Everyone locks rows in the same order, so two approvals cannot deadlock. */
export const inLockOrder = <Item>(items: Item[], departureOf: (item: Item) => Departure): Item[] =>
  items.toSorted((a, b) => keyOf(departureOf(a)).localeCompare(keyOf(departureOf(b))));

/** Reserves the next check-in numbers in a cabin, and returns the first. */
export async function countCheckIns({ db, principal }: Within, { flight, date, cabin, seats }: Segment) {
  const isDeparture = and(eq(inventory.flight, flight), eq(inventory.date, date), eq(inventory.cabin, cabin));
  const [row] = await db
    .update(inventory)
    .set({ checkedIn: sql`${inventory.checkedIn} + ${seats.length}` })
    .where(and(eq(inventory.tenantId, principal.tenantId), isDeparture))
    .returning();
  // Each cabin has its own range of numbers, so none repeats on a flight.
  return { business: 0, premium: 100, economy: 300 }[cabin] + Number(row?.checkedIn) - seats.length + 1;
}

const seatsOn = ({ principal }: Within, { flight, date }: Departure) =>
  and(eq(takenSeats.tenantId, principal.tenantId), eq(takenSeats.flight, flight), eq(takenSeats.date, date));

export async function takenSeatsOn(within: Within, departure: Departure): Promise<string[]> {
  return (await within.db.select().from(takenSeats).where(seatsOn(within, departure))).map(({ seat }) => seat);
}

/** False if somebody else has it. */
export async function takeSeat({ db, principal }: Within, { flight, date }: Departure, seat: string) {
  const row = { tenantId: principal.tenantId, flight, date, seat };
  return (await db.insert(takenSeats).values(row).onConflictDoNothing().returning()).length > 0;
}

export async function freeSeatsOn(within: Within, departure: Departure, seats: string[]): Promise<void> {
  await within.db.delete(takenSeats).where(and(seatsOn(within, departure), inArray(takenSeats.seat, seats)));
}
