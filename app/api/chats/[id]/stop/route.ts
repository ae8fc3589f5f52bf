import { json, userRoute } from "#app/api/route-handler.ts";
import { stopTurn } from "#lib/chat/lease.ts";
import { asApp } from "#lib/sources/logins.ts";

export const POST = userRoute(async ({ principal }, _request, id) => {
  await asApp(principal, (db) => stopTurn(db, id));
  return json({ status: "stopping" });
});
