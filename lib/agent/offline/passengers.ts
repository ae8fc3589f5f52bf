import { has, type Text, wordSet } from "./sentence.ts";
import { numberOf } from "./vocabulary.ts";

const PEOPLE = wordSet(
  "people peoples person persons passenger passengers traveller travellers traveler travelers ticket tickets seat seats pax",
);
const ADULTS = wordSet("adult adults senior seniors");
const CHILDREN = wordSet("child children kid kids teen teens teenager teenagers");
const CABINS = wordSet("economy business premium plane");
const AFTER_BARE_COUNT = ["", "on", "from", "to", "please", "in"];
const PARTNER = "my wife, my husband, my partner, my friend, my colleague, my son, my daughter";

/** How many are flying: a total if one is given, and otherwise the adults and the children added up. */
export function passengersIn(text: Text): number | undefined {
  const plain = text.words.map((word) => word.plain);
  const total = plain.find((_, index) => isTotalAt(plain, index));
  if (total) return numberOf(total);
  if (has(text, "just me, only me, alone")) return 1;

  const countOf = (kind: Set<string>) =>
    plain.reduce(
      (sum, word, index) => sum + (kind.has(plain[index + 1] ?? "") ? (numberOf(word) ?? Number(word === "a")) : 0),
      0,
    );
  const hasPartner = has(text, PARTNER) && has(text, "with my, and my, and i, and me");
  const [adults, children] = [countOf(ADULTS) || (hasPartner ? 2 : 0), countOf(CHILDREN)];
  return adults + children > 0 ? Math.max(adults, 1) + children : undefined;
}

function isTotalAt(plain: string[], index: number): boolean {
  const count = numberOf(plain[index]);
  const [after = "", ...further] = plain.slice(index + 1, index + 4);
  if (!count || count > 20 || after === "way") return false;
  return (
    PEOPLE.has(after) ||
    (CABINS.has(after) && further.some((word) => PEOPLE.has(word))) ||
    (after === "of" && further[0] === "us") ||
    (plain[index - 1] === "of" && ["group", "party", "family"].includes(plain[index - 2] ?? "")) ||
    (plain[index - 1] === "for" && AFTER_BARE_COUNT.includes(after))
  );
}
