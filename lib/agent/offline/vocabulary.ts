import { wordSet } from "./sentence.ts";

/** Numbers a list from `first`. Spellings of the same thing are joined by a slash. */
const numbered = (first: number, list: string) =>
  new Map(list.split(/\s+/).flatMap((spellings, index) => spellings.split("/").map((word) => [word, first + index])));

export const ORDINALS = numbered(
  1,
  `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
  sixteenth seventeenth eighteenth nineteenth twentieth twenty-first twenty-second twenty-third twenty-fourth
  twenty-fifth twenty-sixth twenty-seventh twenty-eighth twenty-ninth thirtieth thirty-first`,
);
export const MONTHS = numbered(
  1,
  `january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept october/oct
  november/nov december/dec`,
);
export const WEEKDAYS = numbered(
  0,
  "sunday/sun monday/mon tuesday/tue/tues wednesday/wed thursday/thu/thur/thurs friday/fri saturday/sat",
);
const NUMBERS = numbered(1, "one two three four five six seven eight nine ten");

export const numberOf = (word = ""): number | undefined => (/^\d+$/.test(word) ? Number(word) : NUMBERS.get(word));

const EVERYDAY = wordSet(`
  a about actually after again air airline airlines airport airways all along already also am an and another any
  anywhere are around arrive arriving as at attend available back bag be because before being best book booking both
  business but buy by cabin can cancel catch change cheap cheapest check choose city class come coming could date day
  days delta depart departing departure destination direct do does dont early earliest economy else end evening fare
  find fine flexible flight flights fly flying for from get getting give glad go going good great happy has have
  having head headed heading hello help here hi home hoping how i id if ill im in instead interested into is it its
  just know land last later leave leaving let lets like look looking lost make maybe me meet month more morning much
  my need needed never new next night no non nonstop not now of off ok okay on oneway only or other our out people
  pick place plan planning please prefer preferably premium probably reach ready really reserve return returning
  round roundtrip same say schedule search searching seat seats see set should show so some somewhere soon sorry
  start starting stay still stop sure take thanks that the their them then there these they thinking this through
  ticket tickets time to today tomorrow tonight too town travel traveling travelling trip try trying under until up
  us use vacation very via visit visiting want wanting was way we week weekend well were what when where which who
  will wish with work would yes you your`);

/** Words that are not the name of a place or a person. */
export const isEveryday = (word: string): boolean =>
  EVERYDAY.has(word) ||
  MONTHS.has(word) ||
  WEEKDAYS.has(word) ||
  NUMBERS.has(word) ||
  ORDINALS.has(word) ||
  /^\d/.test(word);

export const YES =
  "yes, yeah, yep, yup, sure, ok, okay, approve*, confirm*, sounds good, go ahead, do it, please do, i agree";
export const NO = "no, nope, decline*, never mind, nevermind, forget it, stop, dont";
export const BAGS = "bag, bags, baggage, luggage, suitcase*";
export const BOOKING = "flight*, trip*, booking*, reservation*, ticket*, order*, itinerary*, journey";
export const CORRECTING =
  "actually, instead, make that, make it, rather, what about, how about, change*, sorry, i meant, same, no, not, oops, wait, try, move, better, day later, next day";
