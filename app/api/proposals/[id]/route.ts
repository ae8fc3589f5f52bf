import { z } from "zod";
import { json, userRoute } from "#app/api/route-handler.ts";
import { decideProposal } from "#lib/gate/approval.ts";
import { FAILURE_STATUS } from "#lib/gate/failure.ts";
import { readProposal, whyNot } from "#lib/gate/proposal-views.ts";
import { readBody } from "#lib/http/read-body.ts";
import { asApp } from "#lib/sources/logins.ts";
import { withForms } from "#tools/toolsets.ts";

const body = z.strictObject({ decision: z.enum(["approve", "decline"]) });

export const GET = userRoute(async ({ principal }, _request, id) =>
  json(await asApp(principal, (db) => readProposal(db, id))),
);

/** 200 only if the proposal ended as the user asked. Either way, the body says how it stands. */
export const POST = userRoute(async (caller, request, id) => {
  const { decision } = await readBody(request, body);
  const standing = await decideProposal({ ...caller, toolset: withForms(caller.toolset) }, id, decision);
  const error = whyNot(decision, standing.proposal);
  return json({ ...standing, error }, error ? FAILURE_STATUS[error.code] : 200);
});
