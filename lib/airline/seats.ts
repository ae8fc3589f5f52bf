import type { Leg } from "./journey.ts";
import { type Cabin, RULES } from "./rules.ts";
import { variation } from "./variation.ts";

/** One type of aircraft. A space is the aisle; `onSale` is this shop's share of the cabin. */
const LAYOUT = {
  business: { firstRow: 1, lastRow: 3, letters: "AC DF", onSale: 8 },
  premium: { firstRow: 4, lastRow: 7, letters: "ABC DEF", onSale: 14 },
  economy: { firstRow: 8, lastRow: 24, letters: "ABC DEF", onSale: 64 },
} satisfies Record<Cabin, object>;

const EXIT_ROW = 14;

export const SEAT_POSITIONS = ["window", "middle", "aisle"] as const;

export interface Seat {
  /** Such as 12A. */
  id: string;
  row: number;
  position: (typeof SEAT_POSITIONS)[number];
  fee: number;
  free: boolean;
}

export const capacityOf = (cabin: Cabin): number => LAYOUT[cabin].onSale;

/** The cabin, front to back. Seats outside this shop's share stand for other passengers', and show as taken. */
export function seatMap({ flight, date, cabin }: Pick<Leg, "flight" | "date"> & { cabin: Cabin }, taken: string[]) {
  const { firstRow, lastRow, letters, onSale } = LAYOUT[cabin];
  const positionOf = (letter: string) =>
    "AF".includes(letter) ? "window" : "CD".includes(letter) ? "aisle" : "middle";
  const seats = Array.from({ length: lastRow - firstRow + 1 }, (_, index) => firstRow + index).flatMap((row) =>
    [...letters.replace(" ", "")].map((letter) => ({ id: `${row}${letter}`, row, position: positionOf(letter) })),
  ) as Pick<Seat, "id" | "row" | "position">[];

  const shuffled = seats
    .map(({ id }) => ({ id, order: variation(flight, date, id) }))
    .sort((a, b) => a.order - b.order);
  const ours = new Set(shuffled.slice(0, onSale).map(({ id }) => id));
  return seats.map(
    (seat): Seat => ({ ...seat, fee: seatFee(seat.id), free: ours.has(seat.id) && !taken.includes(seat.id) }),
  );
}

export const seatFee = (seat: string): number => (Number.parseInt(seat, 10) === EXIT_ROW ? RULES.exitRowFee : 0);

/** Free seats in the order that the airline hands them out: from the front, and those with a fee last. */
export const freeSeats = (seats: Seat[]): Seat[] => seats.filter(({ free }) => free).sort((a, b) => a.fee - b.fee);
