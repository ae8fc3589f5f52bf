import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { formatMoney } from "#lib/airline/format.ts";
import type { Bill, Summary } from "#lib/airline/summary.ts";
import { LabelledJourneyLine } from "../cards/journey-line.tsx";
import { Facts } from "../ui/facts.tsx";

/** `isDone` makes it a receipt: past tense, and no warnings. */
export function SummaryView({ summary, isDone }: { summary: Summary; isDone?: boolean }) {
  const { warnings, journeys, facts, bill } = summary;
  return (
    <>
      {!isDone && warnings.map((warning) => <Warning key={warning}>{warning}</Warning>)}
      {journeys.map((journey) => (
        <LabelledJourneyLine key={journey.label} journey={journey} />
      ))}
      <div className={`space-y-1 ${journeys.length > 0 ? "border-t pt-3" : ""}`}>
        <Facts facts={[...facts, ...(bill ? linesOf(bill) : [])]} />
        {bill && (
          <p className="flex justify-between pt-1 text-xl font-semibold">
            <span>{TOTAL_LABELS[bill.direction][isDone && !bill.isQueued ? 1 : 0]}</span>{" "}
            {formatMoney(bill.total, bill.currency)}
          </p>
        )}
      </div>
    </>
  );
}

const TOTAL_LABELS = { pay: ["Total", "Total paid"], refund: ["Returned to you", "Returned to you"] };

const linesOf = ({ lines, currency }: Bill) =>
  lines.map(({ label, amount }) => ({ label, value: formatMoney(amount || 0, currency).replace("-", "−") }));

export function Warning({ children }: { children: ReactNode }) {
  return (
    <p className="flex gap-2 rounded-lg bg-held-soft p-3 text-sm font-medium text-held">
      <TriangleAlert className="size-5 shrink-0" /> {children}
    </p>
  );
}
