"use client";

import type { Cards } from "#tools/cards.ts";
import { usePageAction, useRefreshOnApproval } from "../approval/use-page-action.ts";
import { Field } from "../ui/field.tsx";
import { Page } from "../ui/page.tsx";
import { ProblemNote } from "../ui/problem-note.tsx";
import { useRefreshWhile } from "../ui/use-refresh-while.ts";

const STATES = {
  waiting: "Waiting to be sent",
  smtp: "Sent",
  outbox: "Kept here: no mail server is set",
  failed: "Could not be sent",
};

export function Mail({ contacts, outbox }: Cards["list_mail"]) {
  const { press, problem } = usePageAction();
  useRefreshOnApproval();
  useRefreshWhile(outbox.some(({ state }) => state === "waiting"));
  return (
    <Page title="Mail">
      <h2 className="text-xl font-semibold">Contacts</h2>
      <div className="divide-y rounded-2xl border bg-surface">
        {contacts.map(({ name, email }) => (
          <p key={email} className="flex items-center justify-between gap-4 px-4 py-2 wrap-anywhere">
            <span>
              <bdi className="font-medium">{name}</bdi> <span className="text-muted">{email}</span>
            </span>
            <button
              type="button"
              aria-label={`Remove ${name}`}
              className="chip"
              onClick={() => press("remove_contact", { email })}
            >
              Remove
            </button>
          </p>
        ))}
        <form
          key={contacts.length}
          className="grid items-end gap-3 p-4 sm:grid-cols-[1fr_1fr_auto]"
          onSubmit={(event) => {
            event.preventDefault();
            void press("add_contact", Object.fromEntries(new FormData(event.currentTarget)));
          }}
        >
          <Field label="Name" name="name" required maxLength={80} />
          <Field label="Email address" name="address" type="email" required />
          <button type="submit" className="button">
            Add contact
          </button>
        </form>
      </div>
      {problem && <ProblemNote alert problem={problem} />}

      <h2 className="pt-4 text-xl font-semibold">Outbox</h2>
      {outbox.length === 0 && <p className="text-muted">Nothing yet. In a chat, say “email me my itinerary”.</p>}
      {outbox.map(({ id, recipient, subject, body, state }) => (
        <article key={id} aria-label={subject} className="space-y-2 rounded-2xl border bg-surface p-4 wrap-anywhere">
          <header className="flex flex-wrap justify-between gap-x-4">
            <h3 className="font-semibold">
              {subject} <span className="font-normal text-muted">to {recipient}</span>
            </h3>
            <p className="text-sm text-muted">{STATES[state]}</p>
          </header>
          <p className="whitespace-pre-wrap">{body}</p>
        </article>
      ))}
    </Page>
  );
}
