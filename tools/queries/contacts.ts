import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { contacts } from "#db/schema/mail.ts";
import type { ToolContext } from "#lib/gate/tool.ts";

export const emailAddress = z.email("use one address, such as name@example.com").max(254).toLowerCase();

export const isOwnContact = ({ principal }: ToolContext) =>
  and(eq(contacts.tenantId, principal.tenantId), eq(contacts.userId, principal.userId));

export const contactsOf = (context: ToolContext) =>
  context.db
    .select({ name: contacts.name, email: contacts.email })
    .from(contacts)
    .where(isOwnContact(context))
    .orderBy(contacts.name);

/** By address, whole name, or any one word of a name. */
export async function contactsCalled(context: ToolContext, typed: string) {
  const wanted = typed.toLowerCase();
  const all = await contactsOf(context);
  const exact = all.filter(({ name, email }) => [email, name.toLowerCase()].includes(wanted));
  return exact.length > 0 ? exact : all.filter(({ name }) => name.toLowerCase().split(" ").includes(wanted));
}
