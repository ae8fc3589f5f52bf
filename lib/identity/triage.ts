import { userIdOf } from "./identity.ts";
import { type Principal, verifiedPrincipal } from "./principal.ts";

/** The agent has one trail for each author, so that erasing a person reaches what it read of theirs. */
export const triageIdFor = (authorId: string): string => userIdOf("urn:simair:triage", authorId);

/**
 * The credential here is a stored ticket, which only its author's approval can have made. Both principals only
 * read, and neither is staff, whoever the author is.
 */
export function principalsFor(ticket: { tenantId: string; userId: string; author: string }) {
  const reader = (userId: string, name: string): Principal =>
    verifiedPrincipal(
      { tenantId: ticket.tenantId, userId, role: "traveller", claims: { name } },
      { channel: "job", scopes: ["read"] },
    );
  return { agent: reader(triageIdFor(ticket.userId), "Triage agent"), author: reader(ticket.userId, ticket.author) };
}
