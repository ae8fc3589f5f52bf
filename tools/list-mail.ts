import { desc } from "drizzle-orm";
import { z } from "zod";
import { mails } from "#db/schema/mail.ts";
import { readTool } from "#lib/gate/tool.ts";
import { contactsOf } from "./queries/contacts.ts";

export const listMail = readTool({
  name: "list_mail",
  title: "Mail",
  description: "The user's contacts and latest mails.",
  risks: ["private"],
  input: z.strictObject({}),
  output: z.object({}),

  async run(_input, context) {
    const latest = await context.db.select().from(mails).orderBy(desc(mails.queuedAt)).limit(50);
    const outbox = latest.map(({ proposalId, recipient, subject, body, dueAt, delivery }) => ({
      id: proposalId,
      recipient,
      subject,
      body,
      state: delivery ?? (dueAt ? ("waiting" as const) : ("failed" as const)),
    }));
    return { model: {}, card: { contacts: await contactsOf(context), outbox } };
  },
});
