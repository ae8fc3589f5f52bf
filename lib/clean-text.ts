/** Replaces what PostgreSQL's text cannot hold: NUL, and half of a surrogate pair. */
export const cleanText = (text: string): string => text.toWellFormed().replaceAll("\0", "\uFFFD");
