import { json, userRoute } from "#app/api/route-handler.ts";
import { listChats } from "#lib/chat/store.ts";
import { asApp } from "#lib/sources/logins.ts";

export const GET = userRoute(async ({ principal }) => json({ chats: await asApp(principal, listChats) }));
