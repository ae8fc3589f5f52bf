const POLITE =
  "(?:(?:please|ok(?:ay)?|yes|hi|now|then|also|just|(?:can|could|would|will) you|(?:can|could|may) i|i(?:['’]d| would) like to|i (?:want|need) to|let['’]s)[\\s,]+)*";

/**
 * What follows the verb, if the message opens by asking for it. A write that may run unasked needs this much:
 * "where is my order?" and "did you send it?" hold the same words.
 */
export const objectOf = (text: string, verbs: string): string | undefined =>
  new RegExp(`^\\s*${POLITE}(?:${verbs})\\b\\s*(.*)`, "is").exec(text)?.[1];
