import { sql } from "drizzle-orm";
import { index, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { airline } from "./airline.ts";
import { instant, owner, queued } from "./columns.ts";

export const contacts = airline.table(
  "contacts",
  { ...owner(), email: text().notNull(), name: text().notNull() },
  (table) => [primaryKey({ columns: [table.tenantId, table.userId, table.email] })],
);

/** The outbox. A mail is queued in the transaction that approves it, and sent after. */
export const mails = airline.table(
  "mails",
  {
    proposalId: uuid().primaryKey(),
    ...owner(),
    recipient: text().notNull(),
    subject: text().notNull(),
    body: text().notNull(),
    queuedAt: instant().notNull().defaultNow(),
    ...queued(),
    delivery: text({ enum: ["smtp", "outbox"] }),
  },
  (table) => [
    index("mails_by_user").on(table.tenantId, table.userId, table.queuedAt),
    index("mails_due").on(table.dueAt).where(sql`due_at is not null`),
  ],
);
