import { distance } from "fastest-levenshtein";
import { type Airport, airports } from "#db/seed/airports.ts";
import { states } from "#db/seed/states.ts";
import { refuse } from "#lib/gate/failure.ts";

const byCode = new Map(airports.map((airport) => [airport.code, airport]));

export function airportAt(code: string): Airport {
  const airport = byCode.get(code);
  if (!airport) throw new Error(`The timetable names an unknown airport, ${code}`);
  return airport;
}

/** Lower case, without accents or punctuation. */
export const plainWords = (text: string): string[] =>
  text
    .normalize("NFD")
    .replace(/[\p{M}.'’]/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

const plain = (text: string) => plainWords(text).join(" ");

const countryNames = new Intl.DisplayNames("en", { type: "region" });
const OTHER_COUNTRY_NAMES: Record<string, string[]> = { US: ["USA", "America"], GB: ["UK", "Britain"], AE: ["UAE"] };

/** The names of an airport's state and country, as people write them after a city. */
export function regionNames({ region }: Airport): string[] {
  const [country = "", state = ""] = region.split("-");
  const names = [states[region], countryNames.of(country), ...(OTHER_COUNTRY_NAMES[country] ?? []), state, country];
  return names.flatMap((name) => (name ? plain(name) : []));
}

const cityOf = (city: string) => airports.filter((airport) => airport.city === city);

type Named = [name: string, place: Airport[]];

/** A city's name or nickname means all of its airports; an airport's own name or code means that one. */
const cities = airports.flatMap(({ city, nicknames }) =>
  [city, ...nicknames].map((name): Named => [plain(name), cityOf(city)]),
);
const byName = new Map([
  ...airports.flatMap((airport) => [airport.name, airport.code].map((name): Named => [plain(name), [airport]])),
  ...cities,
]);

export const placeNamed = (words: string[]): Airport[] | undefined => byName.get(words.join(" "));

/** One slip of the finger, or two in a long name. Short names are too near each other to guess. */
export function placeMisspelt(words: string[]): Airport[] | undefined {
  const typed = words.join(" ");
  const letters = (text: string) => [...text].sort().join("");
  const isNear = (name: string) => {
    if (name.length < 5 || name[0] !== typed[0]) return false;
    const isSwap = letters(name) === letters(typed);
    return distance(name, typed) <= (isSwap || name.length >= 10 ? 2 : 1);
  };
  const near = typed.length < 5 ? [] : cities.filter(([name]) => isNear(name)).map(([, place]) => place);
  return new Set(near.map(([airport]) => airport?.city)).size === 1 ? near[0] : undefined;
}

const FILLER = ["airport", "international", "intl", "city", "the", "of", "in"];

/** Takes "SF", "San Fransisco", "London Heathrow" or "Portland, OR". "Portland, Maine" is not that Portland. */
export function getPlace(text: string): Airport[] | undefined {
  const words = plainWords(text.replace(/^\s*the\s/i, ""));
  for (const lookUp of [placeNamed, placeMisspelt]) {
    for (let length = words.length; length > 0; length--) {
      const fitting = lookUp(words.slice(0, length))?.filter((airport) => {
        const known = [airport.code, airport.city, airport.name, ...airport.nicknames, ...regionNames(airport)];
        const vocabulary = [...known.flatMap(plainWords), ...FILLER];
        return words.slice(length).every((word) => vocabulary.includes(word));
      });
      if (fitting?.length) return fitting;
    }
  }
  return undefined;
}

export function requirePlace(text: string): [Airport, ...Airport[]] {
  const place = getPlace(text);
  if (place) return place as [Airport, ...Airport[]];
  const suggestions = new Intl.ListFormat("en", { type: "disjunction" }).format(citiesLike(plain(text)));
  refuse("not_found", `We do not fly to or from “${text}”.`, `Did you mean ${suggestions}?`);
}

/** The cities of a named state or country, or else those spelt most alike. */
function citiesLike(typed: string): string[] {
  const inRegion = airports.filter((airport) => regionNames(airport).includes(typed));
  const unlikeness = ({ city }: Airport) =>
    typed.startsWith(plain(city)) ? 0 : distance(plain(city), typed) / Math.max(city.length, typed.length);
  const ranked = inRegion.length > 0 ? inRegion : airports.toSorted((a, b) => unlikeness(a) - unlikeness(b));
  return [...new Set(ranked.map(({ city }) => city))].slice(0, 3);
}
