import { z } from "zod";
import { json, userRoute } from "#app/api/route-handler.ts";
import { pressButton } from "#lib/chat/press-button.ts";
import { readBody } from "#lib/http/read-body.ts";
import { withForms } from "#tools/toolsets.ts";

const scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const body = z.strictObject({
  tool: z.string().max(64),
  input: z.record(z.string(), z.union([scalar, z.array(scalar)], "use a plain value, or a list of them")),
  chatId: z.guid("use a UUID").optional(),
});

export const POST = userRoute(async (caller, request) =>
  json(await pressButton({ ...caller, toolset: withForms(caller.toolset) }, await readBody(request, body))),
);
