import { z } from "zod";
import { refuse } from "#lib/gate/failure.ts";
import { callPartner, currency, minorUnits, partnerId, requireShop } from "#lib/shop/partner.ts";
import { getVerified } from "./signing.ts";

const line = z.object({ sku: partnerId, title: z.string().max(80), quantity: z.int().min(1), amount: minorUnits });
const cart = z
  .object({
    merchant: partnerId,
    currency,
    lines: z.array(line).min(1).max(20),
    total: minorUnits,
    is_shipped: z.boolean(),
  })
  .refine(({ lines, total }) => total === lines.reduce((sum, { amount }) => sum + amount, 0));

/** What the merchant has signed for. It is the only source of a price: never a page, and never a model. */
export type Cart = z.infer<typeof cart>;

export type Wanted = { sku: string; quantity: number };

export async function verifyCart(jwt: string): Promise<{ cart: Cart; checkoutId: unknown }> {
  const claims = await getVerified("cart+jwt", jwt, requireShop().cartKey);
  const { data } = cart.safeParse(claims);
  if (!data) refuse("conflict", "The shop's cart is not validly signed.", "Try again later.");
  return { cart: data, checkoutId: claims?.checkout_session_id };
}

export const signedCart = z.object({ cart: z.string() }).transform((answer) => answer.cart);

export const priceCart = async (wanted: Wanted): Promise<Cart> =>
  (await verifyCart(await callPartner("price_cart", wanted, signedCart))).cart;
