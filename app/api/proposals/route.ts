import { json, userRoute } from "#app/api/route-handler.ts";
import { pendingProposals } from "#lib/gate/proposal-views.ts";
import { asApp } from "#lib/sources/logins.ts";

export const GET = userRoute(async ({ principal }) => json({ proposals: await asApp(principal, pendingProposals) }));
