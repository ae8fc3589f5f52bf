import { type JSONSchema7, jsonSchema, type ToolSet } from "ai";
import { jsonSchemaOf } from "#lib/gate/json-schema.ts";
import type { Tool, Toolset } from "#lib/gate/tool.ts";

export const inputSchemaOf = (tool: Tool) => jsonSchemaOf(tool.input, "input") as JSONSchema7;

const converted = new WeakMap<Toolset, { name: string; description: string; parameters: JSONSchema7 }[]>();

/** All that a model is told of the tools. */
export function schemasOf(toolset: Toolset) {
  const schemas =
    converted.get(toolset) ??
    [...toolset.values()].map((tool) => ({
      name: tool.name,
      description: tool.description,
      parameters: inputSchemaOf(tool),
    }));
  converted.set(toolset, schemas);
  return schemas;
}

/**
 * Describes the tools to the SDK, with neither `execute` nor validation. The SDK would strip an extra `user_id`
 * in silence, and the gate must see a call as it was made. OpenAI's strict mode has no optional parameters.
 */
export const describeTools = (toolset: Toolset): ToolSet =>
  Object.fromEntries(
    schemasOf(toolset).map(({ name, description, parameters }) => [
      name,
      { description, inputSchema: jsonSchema(parameters), strict: false },
    ]),
  );
