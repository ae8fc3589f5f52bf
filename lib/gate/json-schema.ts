import { z } from "zod";

/** A schema as a model or an MCP client is shown it, without the noise that would cost tokens on every call. */
export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): Record<string, unknown> {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: property }) {
      if (property.format === "date") delete property.pattern;
      if (property.maximum === Number.MAX_SAFE_INTEGER) delete property.maximum;
      if (property.minimum === Number.MIN_SAFE_INTEGER) delete property.minimum;
    },
  });
  return converted;
}
