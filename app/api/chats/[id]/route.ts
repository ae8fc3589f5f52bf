import { z } from "zod";
import { json, userRoute } from "#app/api/route-handler.ts";
import { deleteChat } from "#lib/chat/store.ts";
import { readChat } from "#lib/chat/view.ts";
import { asApp } from "#lib/sources/logins.ts";

const position = z.coerce.number().pipe(z.int32()).catch(0);

export const GET = userRoute(async ({ principal }, request, id) => {
  const after = position.parse(request.nextUrl.searchParams.get("after"));
  return json(await asApp(principal, (db) => readChat(db, id, after)));
});

export const DELETE = userRoute(async ({ principal }, _request, id) => {
  await asApp(principal, (db) => deleteChat(db, id));
  return json({ status: "deleted" });
});
