import { en } from "chrono-node";
import type { Message } from "./message.ts";
import { affirms, firstAffirmed, isRuledOut } from "./negation.ts";
import type { Offer } from "./transcript.ts";
import { numberOf, ORDINALS } from "./vocabulary.ts";
import { SUPERLATIVES } from "./wishes.ts";

/** The place in a list that a message names: "the second one", "option 3", "last", or just "2". */
export function positionIn(message: Message, length: number): number | undefined {
  const plain = message.words.map((word) => word.plain);
  for (const [index, word] of plain.entries()) {
    const isOtherSense =
      plain[index + 1] === "class" || ["a", "one", "at"].includes(plain[index - 1] ?? "") || plain[index + 1] === "i";
    const { start = 0, end = 0 } = message.words[index] ?? {};
    const isNumbered = plain.length === 1 || ["option", "number", "offer", "no"].includes(plain[index - 1] ?? "");
    const position =
      ORDINALS.get(word) ?? (isNumbered ? numberOf(word) : Number(/^(\d)(st|nd|rd|th)$/.exec(word)?.[1]));
    if (
      position &&
      !isOtherSense &&
      !isRuledOut(message, isNumbered ? (message.words[index - 1]?.start ?? start) : start, end)
    )
      return position - 1;
  }
  return affirms(message, "the last, last one, bottom") || message.spaced === " last "
    ? length - 1
    : affirms(message, "top one")
      ? 0
      : undefined;
}

const MEASURES = {
  cheapest: ({ price }: Offer) => Number(price.replace(/\D/g, "")),
  earliest: ({ departs }: Offer) => Date.parse(departs.replace(" ", "T")),
  fastest: ({ minutes }: Offer) => minutes,
  latest: ({ departs }: Offer) => -Date.parse(departs.replace(" ", "T")),
};

/** The offer that a message picks. Null if it picks one that is not there, and undefined if it picks none. */
export function pickOffer(message: Message, offers: Offer[]): Offer | null | undefined {
  const { flight } = message;
  if (flight)
    return offers.find(({ id }) => id.split("-").some((part) => [part, part.slice(2)].includes(flight))) ?? null;

  const time = en.casual
    .parse(message.typed.replace(/\bthe (?=\d+(:|\s?[ap]m))/i, "at "))
    .find(({ start, index }) => start.isCertain("hour") && !isRuledOut(message, index))?.start;
  if (time) {
    const [hour, minute] = [Number(time.get("hour")), Number(time.get("minute"))];
    const gap = ({ departs }: Offer) => {
      const minutes = Math.abs(Number(departs.slice(11, 13)) * 60 + Number(departs.slice(14)) - hour * 60 - minute);
      return time.isCertain("meridiem") ? minutes : Math.min(minutes, Math.abs(minutes - 720));
    };
    return offers.filter((offer) => gap(offer) < 60).sort((a, b) => gap(a) - gap(b))[0] ?? null;
  }

  const superlative = firstAffirmed(message, { ...SUPERLATIVES, latest: "latest" });
  if (superlative) return offers.toSorted((a, b) => MEASURES[superlative](a) - MEASURES[superlative](b))[0] ?? null;
  const position = positionIn(message, offers.length);
  return position === undefined ? undefined : (offers[position] ?? null);
}
