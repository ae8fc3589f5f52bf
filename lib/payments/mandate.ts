import { formatMoney } from "#lib/airline/format.ts";
import type { Cart } from "./cart.ts";

/** What a user has signed. `merchants`, `skus` and `intent_expiry` are named as in AP2's intent mandate. */
export type Mandate = {
  jti: string;
  sub: string;
  merchants: string[];
  skus: string[];
  /** Of each item, over the mandate's whole life. */
  max_quantity: number;
  currency: string;
  max_order_amount: number;
  max_total_amount: number;
  shipping_address: string;
  intent_expiry: string;
};

export interface Purchase {
  cart: Cart;
  address: string | null;
}

export const totalOf = (carts: Cart[]): number => carts.reduce((sum, { total }) => sum + total, 0);

/** Why a purchase is outside a mandate, given the carts already bought under it. Empty if it is inside. */
export function breachesOf(mandate: Mandate, { cart, address }: Purchase, earlier: Cart[]): string[] {
  const money = (amount: number) => formatMoney(amount, mandate.currency);
  const allLines = [cart, ...earlier].flatMap(({ lines }) => lines);
  const countOf = (sku: string) => allLines.reduce((sum, line) => sum + (line.sku === sku ? line.quantity : 0), 0);
  const checks: [isKept: boolean, breach: string][] = [
    [mandate.merchants.includes(cart.merchant), "does not name this merchant"],
    [cart.lines.every(({ sku }) => mandate.skus.includes(sku)), "does not name this item"],
    [
      cart.lines.every(({ sku }) => countOf(sku) <= mandate.max_quantity),
      `allows at most ${mandate.max_quantity} of an item`,
    ],
    [cart.currency === mandate.currency, `is in ${mandate.currency}`],
    [cart.total <= mandate.max_order_amount, `allows ${money(mandate.max_order_amount)} an order`],
    [totalOf([cart, ...earlier]) <= mandate.max_total_amount, `allows ${money(mandate.max_total_amount)} in all`],
    [address === null || address === mandate.shipping_address, "has another delivery address"],
  ];
  return checks.filter(([isKept]) => !isKept).map(([, breach]) => breach);
}
