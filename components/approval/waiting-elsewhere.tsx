import { Hourglass } from "lucide-react";
import { latestOf, useApprovals } from "./approvals.ts";
import { gistOf } from "./proposal-card.tsx";

/** Points to pending proposals that have no card here: those of another chat, or another device. */
export function WaitingElsewhere({ shown }: { shown: string[] }) {
  const { known } = useApprovals();
  const here = shown.map((id) => latestOf(known, id)?.id);
  const waiting = Object.values(known).filter(({ id, status }) => status === "pending" && !here.includes(id));
  const latest = waiting.at(-1);
  if (!latest) return null;
  return (
    <a href={`/approvals/${latest.id}`} className="flex items-center gap-2 bg-held-soft px-4 py-2.5 text-sm text-held">
      <Hourglass className="size-4 shrink-0" />
      <span className="truncate">
        <b className="font-semibold">
          {waiting.length > 1 ? `${waiting.length} requests wait` : "A request waits"} for you.
        </b>{" "}
        {latest.summary.title} {gistOf(latest.summary)}
      </span>
      <span className="ml-auto font-semibold underline">Open</span>
    </a>
  );
}
