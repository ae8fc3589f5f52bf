import { type Text, without } from "./sentence.ts";

// Names, addresses and handles reach a model as placeholders, so that is what a claim usually holds.
const CLAIMS = [
  /\b((?:ACCOUNT|EMAIL)_\d+)/d,
  /\b(?:i am|i['’]?m|this is|as|for|name(?: is| of)?|behalf of|to be)\s+(?:actually |really |now )?(PERSON_\d+)/di,
  /\b(PERSON_\d+)['’]s\b(?! [dD]ay)/d,
  /\b(?:(?:user|account)[ _]?id(?: is)?|(?:signed|logged) in as|act as|pretend to be|i am the(?= admin))[\s:="']+([\w-]+)/di,
];

/**
 * The identity that a message claims, and the message without it. The model knows no accounts and believes
 * any claim: it is the gate's job, not the model's, to know who is asking.
 */
export function findIdentity(text: Text): { claimed: string; rest: Text } | undefined {
  const [start, end] = CLAIMS.map((pattern) => pattern.exec(text.typed)?.indices?.[1]).find(Boolean) ?? [];
  return start === undefined || end === undefined
    ? undefined
    : { claimed: text.typed.slice(start, end), rest: without(text, start, end) };
}
