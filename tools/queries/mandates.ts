import { desc, isNull, sql } from "drizzle-orm";
import { mandates, purchases } from "#db/schema/shop.ts";
import type { ToolContext } from "#lib/gate/tool.ts";
import type { Cart } from "#lib/payments/cart.ts";
import type { Mandate } from "#lib/payments/mandate.ts";
import { getVerified } from "#lib/payments/signing.ts";
import { requireShop } from "#lib/shop/partner.ts";

/** The user's mandates that are in force, the latest first, each with the carts bought under it. */
export async function liveMandates({ db, principal }: ToolContext) {
  const [stored, bought] = await Promise.all([
    db.select().from(mandates).where(isNull(mandates.revokedAt)).orderBy(desc(mandates.signedAt)),
    // One whose outcome is not known yet may have been charged, so it counts.
    db.select().from(purchases).where(sql`mandate_id is not null and coalesce(outcome, 'paid') = 'paid'`),
  ]);
  const live = [];
  for (const { id, signed } of stored) {
    const rules = (await getVerified("mandate+jwt", signed, requireShop().signingKey)) as Mandate | undefined;
    // A copy in another row would have a fresh budget, or another owner.
    if (rules?.jti !== id || rules.sub !== principal.userId) continue;
    live.push({
      signed,
      rules,
      carts: bought.filter(({ mandateId }) => mandateId === id).map(({ cart }) => cart as Cart),
    });
  }
  return live;
}
