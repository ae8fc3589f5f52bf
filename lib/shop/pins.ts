import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** By tool name. The definition is kept beside its hash so that a change can be shown. */
export type Pins = Record<string, { hash: string; definition: object }>;

/** The hash covers all of a definition: description, schemas and annotations. */
export const pinsOf = (tools: { name: string }[]): Pins =>
  Object.fromEntries(
    tools.map((definition) => [
      definition.name,
      { hash: createHash("sha256").update(JSON.stringify(definition)).digest("hex"), definition },
    ]),
  );

/** Read at each call, so that accepting a change needs no restart. */
export const readPins = (file: string): Pins => JSON.parse(readFileSync(file, "utf8"));
