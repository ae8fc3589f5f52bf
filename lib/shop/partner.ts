import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { egressFetch } from "#lib/egress/fetch.ts";
import { isRefusal, refuse } from "#lib/gate/failure.ts";
import { logError } from "#lib/log.ts";
import { runtime, type Shop } from "#lib/runtime.ts";
import { pinsOf, readPins } from "./pins.ts";

// The partner is a third party. Its answers are checked like any input, and its errors never reach a model.

export const CATEGORIES = ["lounges", "transfers", "goods"] as const;

export const partnerId = z.string().regex(/^[a-z\d-]{1,40}$/);
export const currency = z.string().regex(/^[A-Z]{3}$/);
export const minorUnits = z.int().min(0).max(1e9);

const product = z.object({
  id: partnerId,
  title: z.string().max(80),
  category: z.enum(CATEGORIES),
  merchant: partnerId,
  isShipped: z.boolean(),
  price: minorUnits,
  currency,
});
export type Product = z.infer<typeof product>;

export const requireShop = (): Shop =>
  runtime().shop ?? refuse("not_found", "This airline has no shop.", "Ask about flights instead.");

export async function withPartner<Result>(url: string, work: (client: Client) => Promise<Result>): Promise<Result> {
  const fetch = egressFetch({ origins: [new URL(url).origin], timeoutMs: 2000, maxBytes: 256_000 });
  const client = new Client(
    { name: "simair", version: "0.1.0" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { fetch }));
  return work(client).finally(() => client.close());
}

/** Calls one of the partner's tools, if it is still just as it was when somebody accepted it. */
export function callPartner<Answer>(
  name: string,
  input: Record<string, unknown>,
  answer: z.ZodType<Answer>,
): Promise<Answer> {
  const { url, pinsFile } = requireShop();
  return withPartner(url, async (client) => {
    const offered = pinsOf((await client.listTools()).tools)[name];
    if (!offered || offered.hash !== readPins(pinsFile)[name]?.hash) {
      refuse(
        "forbidden",
        `The shop's ${name} has changed, and is withheld.`,
        "An operator can review it with `simair pins`.",
      );
    }
    return answer.parse((await client.callTool({ name, arguments: input })).structuredContent);
  }).catch((error) => {
    if (isRefusal(error)) throw error;
    logError("The shop did not answer", error);
    refuse("busy", "The shop is not answering.", "Try again later. Everything else still works.");
  });
}

export const listProducts = async (): Promise<Product[]> =>
  (await callPartner("list_products", {}, z.object({ products: z.array(product).max(100) }))).products;

/** Only an id that the partner itself lists is ever sent back to it. Any other text could carry a secret out. */
export const requireProduct = (products: Product[], id: string): Product =>
  products.find((listed) => listed.id === id) ??
  refuse("not_found", "The shop has no such product.", "Use an id from browse_shop.");
