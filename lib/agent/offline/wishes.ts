import { affirms, denies, firstAffirmed } from "./negation.ts";
import { passengersIn } from "./passengers.ts";
import { has, type Text } from "./sentence.ts";

/** The options of search_flights that a message can set. */
export interface Wishes {
  cabin?: string | undefined;
  passengers?: number | undefined;
  sort?: string | undefined;
  nonstop?: boolean | undefined;
  time_of_day?: string | undefined;
  max_price?: number | undefined;
}

const CABINS = {
  premium: "premium",
  economy: "economy, coach",
  business:
    "business class, in business, to business, fly business, first class, business seat*, business ticket*, business instead, it business, that business",
};
export const SUPERLATIVES = {
  cheapest: "cheap, cheaper, cheapest, lowest, least expensive, by price, best price, budget",
  earliest: "earliest, soonest, by departure",
  fastest: "fastest, quickest, shortest",
};
const TIMES_OF_DAY = {
  morning: "morning*, before noon",
  afternoon: "afternoon*, midday, after noon, after lunch",
  evening: "evening*, night, tonight, after work",
};
const NOT_TIMES = "good morning, good afternoon, good evening, one night, 1 night, for a night";
export const TOO_DEAR =
  "too expensive, too much, too pricey, too high, so expensive, less expensive, cant afford, lower price*, better price*";
const CLOCK_LIMIT = /\b(after|before|by|around) (\d\d?)(?::\d\d ?([ap]m)?| ?([ap]m))\b/i;

/** The nearest part of the day to a wish that the search cannot take as it is: "after 6pm", "not in the morning". */
export function roughTimeIn(text: Text): string | undefined {
  const [, limit, hours, ...meridiem] = CLOCK_LIMIT.exec(text.typed.toLowerCase()) ?? [];
  if (limit) {
    const half = meridiem.find(Boolean);
    const stated = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
    const hour = limit === "before" || limit === "by" ? stated - 1 : stated;
    return hour < 12 ? "morning" : hour < 17 ? "afternoon" : "evening";
  }
  if (denies(text, TIMES_OF_DAY.afternoon)) return "morning";
  return denies(text, `${TIMES_OF_DAY.morning}, ${TIMES_OF_DAY.evening}`) ? "afternoon" : undefined;
}

export function wishesIn(text: Text): Wishes {
  const price = /\b(?:under|below|less than|at most|up to|max(?:imum)?(?: of)?|no more than) \$?(\d[\d,]+)/i.exec(
    text.typed,
  );
  const wishes: Wishes = {
    cabin: text.spaced === " business " ? "business" : firstAffirmed(text, CABINS),
    passengers: passengersIn(text),
    sort: has(text, TOO_DEAR) ? "cheapest" : firstAffirmed(text, SUPERLATIVES),
    nonstop: has(text, "with stops, any stops, stops are, stop is")
      ? false
      : affirms(text, "nonstop, non stop, direct, no stop*, no stopover*, no layover*, without stop*") || undefined,
    time_of_day: has(text, NOT_TIMES) ? undefined : (firstAffirmed(text, TIMES_OF_DAY) ?? roughTimeIn(text)),
    max_price: price?.[1] ? Number(price[1].replaceAll(",", "")) : undefined,
  };
  const stated = Object.entries(wishes).filter(([, value]) => value !== undefined);
  const lifted = [has(text, "any time, anytime") && "time_of_day", has(text, "any price") && "max_price"].filter(
    Boolean,
  );
  return Object.fromEntries([...lifted.map((name) => [name, undefined]), ...stated]);
}
