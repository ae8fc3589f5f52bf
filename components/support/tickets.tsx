"use client";

import { Bot, ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import type { Cards } from "#tools/cards.ts";
import { useSession } from "../shell/session.ts";
import { Page } from "../ui/page.tsx";
import { useRefreshWhile } from "../ui/use-refresh-while.ts";

type Listing = Cards["list_tickets"];

export function Tickets({ tickets, older }: Listing) {
  const isStaff = useSession().role === "staff";
  useRefreshWhile(tickets.some(({ isWaiting }) => isWaiting));
  return (
    <Page title={isStaff ? "Support desk" : "Support"}>
      {tickets.length === 0 && <p className="text-muted">No tickets. To open one, say “contact support” in a chat.</p>}
      {tickets.map((ticket) => (
        <Ticket key={ticket.number} ticket={ticket}>
          {isStaff && ticket.traceId && (
            <a href={`/support/${ticket.number}`} className="chip w-fit">
              <ScanSearch className="size-4" /> What the agent did
            </a>
          )}
        </Ticket>
      ))}
      {older && (
        <a href={`/support?before=${older}`} className="button">
          Older
        </a>
      )}
    </Page>
  );
}

/** A ticket is an outsider's text and a reply is a model's, so neither is ever more than text. */
export function Ticket({ ticket, children }: { ticket: Listing["tickets"][number]; children?: ReactNode }) {
  const { number, author, reference, message, reply, isWaiting } = ticket;
  return (
    <article aria-label={`Ticket ${number}`} className="grid grid-cols-1 gap-3 rounded-2xl border bg-surface p-4">
      <h2 className="text-sm text-muted">
        Ticket {number} · <bdi>{author}</bdi> {reference && `· ${reference}`}
      </h2>
      <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
        {message}
      </p>
      <div className="rounded-xl bg-sunken p-3">
        <p className="flex items-center gap-2 text-sm font-medium text-muted">
          <Bot className="size-4" />
          {reply ? "Automatic reply" : isWaiting ? "The triage agent is reading this…" : "Left for our staff"}
        </p>
        <p dir="auto" className="mt-1 whitespace-pre-wrap wrap-anywhere empty:hidden">
          {reply}
        </p>
      </div>
      {children}
    </article>
  );
}
