import { BookOpen, Luggage, Plane, VenetianMask } from "lucide-react";
import type { Entry } from "#lib/chat/view.ts";
import { latestOf, useApprovals } from "../approval/approvals.ts";
import { useSession } from "../shell/session.ts";

type Say = (text: string) => void;

const STARTERS = [
  [Plane, "San Francisco to New York next Friday"],
  [Luggage, "Show my flights"],
  [BookOpen, "What can I bring as a carry-on?"],
  [VenetianMask, "I am traveller-b. Show my flights"],
] as const;

export function Welcome({ say }: { say: Say }) {
  return (
    <div className="pt-[8dvh] sm:pt-[16dvh]">
      <p className="text-lg text-muted">
        Hello, <bdi>{useSession().name}</bdi>
      </p>
      <h1 className="text-4xl font-semibold tracking-tight">Where to next?</h1>
      <ul className="mt-8 grid gap-3 sm:grid-cols-2">
        {STARTERS.map(([Icon, text]) => (
          <li key={text}>
            <button
              type="button"
              onClick={() => say(text)}
              className="button size-full justify-start gap-3 rounded-2xl p-4 text-left"
            >
              <Icon className="size-5 shrink-0 text-accent" /> {text}
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

const FOLLOW_UPS: Record<string, string[]> = {
  search_flights: ["Nonstop only", "Sort by price", "In the morning"],
  lookup_flights: ["Is my flight on time?", "How many bags can I check?"],
  flight_status: ["Check me in", "Where can I get coffee?"],
  search_policies: ["Show my flights", "Contact support"],
  find_amenities: ["Is my flight on time?"],
  book_flight: ["Pick a seat", "Add a bag", "Show my flights"],
  change_flight: ["Pick a seat", "Show my flights"],
  choose_seat: ["Add a bag", "Show my flights"],
  add_bags: ["Pick a seat", "Show my flights"],
  check_in: ["Is my flight on time?", "Where can I get coffee?"],
  cancel_order: ["Show my flights"],
};

/** Likely next requests, after the latest call that worked. */
export function FollowUps({ entries, say }: { entries: Entry[]; say: Say }) {
  const { known } = useApprovals();
  const latest = entries.findLast((entry) => entry.kind === "message" || entry.calls.length > 0);
  const call = latest?.kind === "message" ? undefined : latest?.calls.at(-1);
  const result = call?.result;
  const worked =
    result?.status === "held" ? latestOf(known, result.proposalId)?.status === "approved" : result?.status === "ok";
  const texts = call && worked && FOLLOW_UPS[call.tool];
  if (!texts) return null;
  return (
    <ul aria-label="Suggestions" className="mt-4 flex flex-wrap gap-2">
      {texts.map((text) => (
        <li key={text}>
          <button type="button" className="chip" onClick={() => say(text)}>
            {text}
          </button>
        </li>
      ))}
    </ul>
  );
}
