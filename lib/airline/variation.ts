/** A number in [0, 1) that looks random and is always the same for the same key (FNV-1a, then a final mix). */
export function variation(...key: (string | number)[]): number {
  let hash = 0x811c9dc5;
  for (const character of key.join(" ")) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}
