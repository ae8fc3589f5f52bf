import { json, userRoute } from "#app/api/route-handler.ts";
import { asApp } from "#lib/sources/logins.ts";
import { readTrace } from "#lib/trace/view.ts";

export const GET = userRoute(async ({ principal }, _request, id) =>
  json(await asApp(principal, (db) => readTrace(db, id))),
);
