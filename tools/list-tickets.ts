import { and, desc, eq, lt } from "drizzle-orm";
import { z } from "zod";
import { tickets } from "#db/schema/airline.ts";
import { readTool } from "#lib/gate/tool.ts";

const PAGE_SIZE = 20;

/** It names no user. Row-level security gives a traveller their own tickets, and staff their airline's. */
export const listTickets = readTool({
  name: "list_tickets",
  title: "Support",
  description: "Support tickets, the latest first.",
  risks: ["private", "untrusted"],
  input: z.strictObject({ before: z.int().min(1).default(Number.MAX_SAFE_INTEGER) }),
  output: z.object({}),

  async run({ before }, { db, principal }) {
    const found = await db
      .select()
      .from(tickets)
      .where(and(eq(tickets.tenantId, principal.tenantId), lt(tickets.number, before)))
      .orderBy(desc(tickets.number))
      .limit(PAGE_SIZE + 1);
    const page = found
      .slice(0, PAGE_SIZE)
      .map(({ number, userId, author, reference, message, reply, traceId, dueAt }) => ({
        ...{ number, userId, author, reference, message, reply, traceId },
        isWaiting: dueAt !== null,
      }));
    return { model: {}, card: { tickets: page, older: found.length > PAGE_SIZE ? page.at(-1)?.number : undefined } };
  },
});
