import type { JWK } from "jose";
import type { Allowance } from "#lib/payments/checkout.ts";
import { getVerified } from "#lib/payments/signing.ts";

export interface Charge {
  checkout: string;
  merchant: string;
  amount: number;
  currency: string;
}

/** A simulated payment processor. No money moves, but each token is really checked. Returns why it declines. */
export async function charge(
  ledger: Record<string, Charge>,
  issuerKey: JWK,
  token: string,
  asked: Charge,
): Promise<string | undefined> {
  const claims = await getVerified("payment+jwt", token, issuerKey);
  if (!claims?.jti) return "the token is forged or has expired";
  const allowance = claims.allowance as Allowance;
  if (allowance.merchant_id !== asked.merchant) return "the token is for another merchant";
  if (allowance.checkout_session_id !== asked.checkout) return "the token is for another checkout";
  if (allowance.currency !== asked.currency.toLowerCase()) return "the token is in another currency";
  if (asked.amount > allowance.max_amount) return "the amount is over the token's cap";
  if (Object.hasOwn(ledger, claims.jti)) return "the token has been used";
  ledger[claims.jti] = asked;
  return undefined;
}
