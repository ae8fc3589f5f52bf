import { z } from "zod";
import { MONTHS } from "./format.ts";
import type { Journey } from "./journey.ts";
import { CABIN_RULES, CABINS, type Cabin } from "./rules.ts";

// An offer's id, such as SA412-SA88-08JAN27-Y, only names flights, a day and a cabin. It holds no price and
// grants nothing, so a made-up one is either a real journey at its real fare, or refused. The month is in letters
// so that no id holds a run of digits long enough to be taken for a phone or card number.

export function offerId(journey: Journey, cabin: Cabin): string {
  const [year = "", month, day] = journey[0].date.split("-");
  const date = `${day}${MONTHS[Number(month) - 1]}${year.slice(2)}`.toUpperCase();
  return [...journey.map(({ flight }) => flight), date, CABIN_RULES[cabin].code].join("-");
}

export function parseOfferId(id: string): { flights: string[]; date: string; cabin: Cabin } | undefined {
  const [, flights, day, name, year, code] =
    /^(\w+(?:-\w+)?)-(\d\d)([A-Z]{3})(\d\d)-(\w)$/.exec(id.toUpperCase()) ?? [];
  const month = String(MONTHS.findIndex((other) => other.toUpperCase() === name) + 1).padStart(2, "0");
  const date = z.iso.date().safeParse(`20${year}-${month}-${day}`).data;
  const cabin = CABINS.find((other) => CABIN_RULES[other].code === code);
  return flights && date && cabin ? { flights: flights.split("-"), date, cabin } : undefined;
}
