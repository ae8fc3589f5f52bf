import { refuse } from "#lib/gate/failure.ts";
import { runtime } from "#lib/runtime.ts";

/** Stops DNS rebinding where `admit` does not: behind a proxy, which may pass the name on in its own header. */
export function requireOwnHost({ headers }: Request): void {
  const { host } = new URL(runtime().url);
  if (![headers.get("host"), headers.get("x-forwarded-host")].some((asked) => asked?.toLowerCase() === host)) {
    refuse("forbidden", "This request was meant for another host.", `Use ${runtime().url}.`);
  }
}

/**
 * Stops another site from spending the user's cookie; SameSite does not, between ports of localhost.
 * Browsers send one of these headers with every write. A request with neither is a script that has the cookie.
 */
export function requireSameOrigin({ method, headers }: Request): void {
  if (method === "GET" || method === "HEAD") return;
  const { url } = runtime();
  if ((headers.get("origin") ?? url) !== url || (headers.get("sec-fetch-site") ?? "same-origin") !== "same-origin") {
    refuse("forbidden", "This request came from another site.", `Open SimAir at ${url}.`);
  }
}
