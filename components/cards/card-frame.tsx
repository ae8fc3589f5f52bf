import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Call } from "#lib/gate/call.ts";
import { Identity } from "./identity.tsx";

export type Provenance = Pick<Call, "ranAs" | "dropped">;

/** What each card is given: its tool's result, and the call that made it. */
export interface CardProps<Card> {
  card: Card;
  call: Provenance & Pick<Call, "title">;
}

interface Props {
  call: Provenance;
  icon: LucideIcon;
  title: string;
  /** The card's accessible name, where the title is not enough. */
  label?: string;
  aside?: ReactNode;
  tone?: keyof typeof TONES;
  children: ReactNode;
}

const TONES = { plain: "", held: "bg-held-soft text-held", done: "bg-accent-soft text-accent" };

/** Every tool result stands in this frame, so none can appear without saying whom it ran as. */
export function CardFrame({ call, icon: Icon, title, label = title, aside, tone = "plain", children }: Props) {
  return (
    <article
      aria-label={label}
      className={`@container overflow-hidden rounded-2xl border bg-surface shadow-xs ${tone === "held" ? "border-held-strong" : ""}`}
    >
      <header className={`flex flex-wrap items-center justify-between gap-x-4 border-b px-4 py-2.5 ${TONES[tone]}`}>
        <h2 className="flex items-center gap-2 font-semibold">
          <Icon className={`size-4.5 shrink-0 ${tone === "plain" ? "text-muted" : ""}`} /> {title}
        </h2>
        {aside && <p className="text-sm text-muted">{aside}</p>}
      </header>
      {children}
      <Identity label="Ran as" person={call.ranAs} dropped={call.dropped} />
    </article>
  );
}
