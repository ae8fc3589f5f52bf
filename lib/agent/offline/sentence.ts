import { plainWords } from "#lib/airline/places.ts";

export interface Word {
  /** Lower case, without accents or apostrophes. */
  plain: string;
  typed: string;
  start: number;
  end: number;
  /** Words of one sentence share this number. */
  sentence: number;
  /** Words of one clause share this number. */
  clause: number;
}

/** A message, split into words. */
export interface Text {
  typed: string;
  words: Word[];
  /** The plain words with a space around each, for finding phrases. */
  spaced: string;
}

export const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

const ABBREVIATIONS = wordSet("st ste ft mt");
const CONJUNCTIONS = wordSet("but so because since due");

export function textOf(typed: string): Text {
  const words: Word[] = [];
  for (const { 0: word, index: start } of typed.matchAll(/(?:\p{L}\.){2,}|[\p{L}\p{N}][\p{L}\p{M}\p{N}'’_]*/gu)) {
    const { plain: previous = "", end = 0, sentence = 0, clause = 0 } = words.at(-1) ?? {};
    const [plain, gap] = [plainWords(word).join(""), typed.slice(end, start)];
    const opensSentence = /[.!?;\n]/.test(gap) && !ABBREVIATIONS.has(previous);
    const opensClause = opensSentence || gap.includes(",") || CONJUNCTIONS.has(plain);
    words.push({
      plain,
      typed: word,
      start,
      end: start + word.length,
      sentence: sentence + Number(opensSentence),
      clause: clause + Number(opensClause),
    });
  }
  return { typed, words, spaced: ` ${words.map(({ plain }) => plain).join(" ")} ` };
}

/** Phrases separated by commas. A final * allows -s, -ed and -ing, so "seat*" finds "seating" but not "Seattle". */
export type Phrases = string;

function inflections(phrase: string): string[] {
  const stems = [phrase.replace(/e$/, ""), phrase + phrase.slice(-1)];
  const plural = /(s|ch|sh)$/.test(phrase) ? `${phrase}es` : `${phrase.replace(/(?<=[^aeou])y$/, "ie")}s`;
  return [phrase, plural, ...stems.flatMap((stem) => [`${stem}ed`, `${stem}ing`])];
}

/** The tables are few and fixed, and every turn replays the whole chat against them. */
const expanded = new Map<Phrases, string[]>();

function spellings(phrases: Phrases): string[] {
  const list =
    expanded.get(phrases) ??
    phrases.split(/,\s*/).flatMap((phrase) => (phrase.endsWith("*") ? inflections(phrase.slice(0, -1)) : phrase));
  expanded.set(phrases, list);
  return list;
}

export const has = ({ spaced }: Text, phrases: Phrases): boolean =>
  spellings(phrases).some((phrase) => spaced.includes(` ${phrase} `));

/** Where in the typed text each of the phrases stands. */
export function occurrences({ words, spaced }: Text, phrases: Phrases): { start: number; end: number }[] {
  const present = spellings(phrases).filter((phrase) => spaced.includes(` ${phrase} `));
  return present.flatMap((phrase) => {
    const parts = phrase.split(" ");
    return words.flatMap(({ start }, index) =>
      parts.every((part, offset) => words[index + offset]?.plain === part)
        ? { start, end: (words[index + parts.length - 1] as Word).end }
        : [],
    );
  });
}

/** Whether a clause begins with one of the phrases. */
export const opensWith = (text: Text, phrases: Phrases): boolean =>
  occurrences(text, phrases).some(({ start }) => {
    const index = text.words.findIndex((word) => word.start === start);
    return text.words[index - 1]?.clause !== text.words[index]?.clause;
  });

/** The first key of a table whose phrases the text has. */
export const firstMatch = <Key extends string>(text: Text, table: Record<Key, Phrases>): Key | undefined =>
  (Object.keys(table) as Key[]).find((key) => has(text, table[key]));

/** The same text with a stretch blanked out, so that nothing reads it a second time. */
export const without = ({ typed }: Text, start: number, end: number): Text =>
  textOf(typed.slice(0, start) + " ".repeat(end - start) + typed.slice(end));

/** The words of the same sentence that lie between two offsets, nearest to `before` first. */
export function wordsLeadingTo({ words }: Text, before: number, after = 0): string[] {
  const { sentence } = words.find(({ end }) => end > before) ?? {};
  return words
    .filter((word) => word.start >= after && word.end <= before && word.sentence === sentence)
    .map(({ plain }) => plain)
    .reverse();
}

export const isCapitalised = ({ typed }: Word): boolean => /^\p{Lu}/u.test(typed);
