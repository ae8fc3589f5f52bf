import { isBoundKey } from "#lib/gate/bind.ts";
import { type Call, forModel } from "#lib/gate/call.ts";
import type { Tool } from "#lib/gate/tool.ts";
import { removeCardNumbers } from "./card-numbers.ts";
import { maskText } from "./mask-text.ts";
import { reveal } from "./reveal.ts";
import { type Kind, PLACEHOLDER, type Vault } from "./vault.ts";

/** A copy with each string changed, given the top-level key that it lies under. */
export function mapStrings<Value>(value: Value, change: (text: string, key: string) => string, key?: string): Value {
  if (typeof value === "string") return change(value, key ?? "") as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, key)) as Value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapStrings(item, change, key ?? name)]),
  ) as Value;
}

const kindFor = (key: string): Kind =>
  /email/i.test(key)
    ? "EMAIL"
    : /phone/i.test(key)
      ? "PHONE"
      : /^(user|customer|tenant)_?id$/i.test(key)
        ? "ACCOUNT"
        : /^(user_name|passengers?|(first|last|full)_?name)$/i.test(key)
          ? "PERSON"
          : "PRIVATE";

const declaredAs = (tool: Tool | undefined, key: string) =>
  tool?.personal && Object.hasOwn(tool.personal, key) ? tool.personal[key] : undefined;

/** A call's arguments as a model or a trace may hold them. */
export function maskInput<Input>(vault: Vault, tool: Tool | undefined, input: Input): Input {
  return mapStrings(input, (text, key) => {
    const declared = declaredAs(tool, key);
    const isWhole = declared === "name" || (isBoundKey(tool, key) && key !== "tenant_id");
    if (!isWhole || text.replace(PLACEHOLDER, "").trim() === "")
      return maskText(vault, text, { guessNames: declared === "text" });
    return vault.placeholderFor(declared ? "PERSON" : kindFor(key), reveal(vault, removeCardNumbers(text)));
  });
}

/**
 * A model's arguments with real values in the parameters that the tool declares personal, and in no other: a
 * placeholder in a search term must not carry a real value to wherever that tool sends it. Identity keys are
 * revealed too, for the card to show what the gate drops.
 */
export function revealInput(vault: Vault, tool: Tool | undefined, input: unknown): unknown {
  return mapStrings(input, (original, key) => {
    const text = removeCardNumbers(original);
    return declaredAs(tool, key) ? reveal(vault, text, "") : isBoundKey(tool, key) ? reveal(vault, text) : text;
  });
}

/** An allowlist: a value stays in clear only if its path, or one above it, is in `safe`. Lists add no step. */
export function maskFields(vault: Vault, value: unknown, safe: readonly string[], path = ""): unknown {
  if (value === null || value === undefined || safe.includes(path)) return value;
  if (Array.isArray(value)) return value.map((item) => maskFields(vault, item, safe, path));
  if (typeof value === "object" && (path === "" || safe.some((allowed) => allowed.startsWith(`${path}.`)))) {
    const inner = (key: string) => (path ? `${path}.${key}` : key);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, maskFields(vault, item, safe, inner(key))]),
    );
  }
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  return text && vault.placeholderFor(kindFor(path.slice(path.lastIndexOf(".") + 1)), removeCardNumbers(text));
}

/** What a model may be told of a call. */
export function maskResult(vault: Vault, tool: Tool | undefined, call: Call): object {
  const { result } = call;
  if (result.status === "ok") {
    return forModel({
      ...call,
      result: { ...result, model: maskFields(vault, result.model, tool?.safe ?? []) as object },
    });
  }
  if (result.status === "held") return forModel(call);
  // A refusal can quote the arguments back.
  const message = maskText(vault, result.failure.message, { guessNames: false });
  return forModel({ ...call, result: { ...result, failure: { ...result.failure, message } } });
}
