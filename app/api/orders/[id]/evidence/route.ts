import { userRoute } from "#app/api/route-handler.ts";
import { asApp } from "#lib/sources/logins.ts";
import { evidenceFor } from "#lib/trace/view.ts";

export const GET = userRoute(async ({ principal }, _request, id) => {
  const reference = id.replace(/[^\w-]/g, "").toUpperCase();
  const evidence = await asApp(principal, (db) => evidenceFor(db, reference));
  return new Response(JSON.stringify(evidence, null, 2), {
    headers: {
      "content-type": "application/json",
      "content-disposition": `attachment; filename="simair-${reference}-evidence.json"`,
      "cache-control": "no-store",
    },
  });
});
