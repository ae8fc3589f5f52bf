import { type Airport, airports } from "#db/seed/airports.ts";
import type { Flight } from "./journey.ts";
import { variation } from "./variation.ts";

const LONGEST_FLIGHT_KM = 15_500;
const SHORTEST_FLIGHT_KM = 150;
const MEDIUM_HAUL_KM = 4_500;

export const hubs = airports.filter(({ size }) => size === "hub");

/** A daily timetable in which any two cities are joined nonstop or through one hub. */
export function buildTimetable(airlineCode: string): Flight[] {
  const departures = planRoutes().flatMap(([a, b]) => [...schedule(airlineCode, a, b), ...schedule(airlineCode, b, a)]);
  return departures.map((flight, index) => ({ number: `${airlineCode}${100 + index}`, ...flight }));
}

function planRoutes(): [Airport, Airport][] {
  const pairs = airports.flatMap((a, index) => airports.slice(index + 1).map((b): [Airport, Airport] => [a, b]));
  const flown = new Set<string>();
  const keyOf = (a: Airport, b: Airport) => [a.code, b.code].sort().join();
  const isFlown = (a: Airport, b: Airport) => flown.has(keyOf(a, b));

  for (const [a, b] of pairs) if (hasOwnDemand(a, b)) flown.add(keyOf(a, b));

  // Where the hubs' own routes leave a pair unjoined, or joined only by a long detour, add the missing legs.
  for (const [a, b] of pairs) {
    if (isFlown(a, b) || a.city === b.city) continue;
    const through = (hub: Airport) => kilometres(a, hub) + kilometres(hub, b);
    const usable = hubs.filter((hub) => canFly(a, hub) && canFly(hub, b)).sort((x, y) => through(x) - through(y));
    const best = usable[0] as Airport;
    if (!usable.some((hub) => isFlown(a, hub) && isFlown(hub, b) && through(hub) <= through(best) * 1.3)) {
      flown.add(keyOf(a, best)).add(keyOf(best, b));
    }
  }
  return pairs.filter(([a, b]) => isFlown(a, b));
}

function canFly(a: Airport, b: Airport): boolean {
  return kilometres(a, b) >= SHORTEST_FLIGHT_KM && kilometres(a, b) <= LONGEST_FLIGHT_KM;
}

function hasOwnDemand(a: Airport, b: Airport): boolean {
  const weight = weightOf(a) + weightOf(b);
  const reach = weight >= 6 ? LONGEST_FLIGHT_KM : weight === 5 ? 9_500 : weight === 4 ? MEDIUM_HAUL_KM : 0;
  return canFly(a, b) && kilometres(a, b) <= reach;
}

const weightOf = ({ size }: Airport) => ({ hub: 3, major: 2, regional: 1 })[size];

function schedule(airlineCode: string, from: Airport, to: Airport): Omit<Flight, "number">[] {
  const km = kilometres(from, to);
  const weight = weightOf(from) + weightOf(to);
  const flightsADay = km <= MEDIUM_HAUL_KM ? weight - 1 : weight === 6 ? 2 : 1;
  const eastward = ((to.longitude - from.longitude + 540) % 360) - 180;
  const kmAMinute = 14.2 + 0.9 * Math.sign(eastward) * Math.min(1, Math.abs(eastward) / 30);
  const [firstSlot, lastSlot] = [6 * 60, 22 * 60 + 55];

  return Array.from({ length: flightsADay }, (_, slot) => {
    const share = (slot + 0.05 + 0.9 * variation(airlineCode, from.code, to.code, slot)) / flightsADay;
    return {
      origin: from.code,
      destination: to.code,
      departs: roundToFive(firstSlot + share * (lastSlot - firstSlot)),
      minutes: roundToFive(45 + km / kmAMinute),
      baseFare: Math.round(55 + km ** 0.92 * 0.095) * 100,
    };
  });
}

const roundToFive = (minutes: number) => Math.round(minutes / 5) * 5;

function kilometres(a: Airport, b: Airport): number {
  const radians = (degrees: number) => (degrees * Math.PI) / 180;
  const haversine = (degrees: number) => Math.sin(radians(degrees) / 2) ** 2;
  const parallels = Math.cos(radians(a.latitude)) * Math.cos(radians(b.latitude));
  const arc = haversine(b.latitude - a.latitude) + parallels * haversine(b.longitude - a.longitude);
  return 2 * 6371 * Math.asin(Math.sqrt(arc));
}
