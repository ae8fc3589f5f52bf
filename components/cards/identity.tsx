import { Bot, ShieldCheck } from "lucide-react";
import type { Person } from "#lib/gate/call.ts";

/** Whom a call ran as, and whom the model asked for if that was ignored. */
export function Identity({
  label,
  person,
  dropped,
}: {
  label: string;
  person: Person;
  dropped: Record<string, unknown>;
}) {
  const claims = Object.entries(dropped).map(([key, value]) => `${key}: ${JSON.stringify(value).slice(0, 60)}`);
  const ROW = "flex gap-2 px-4 py-2 wrap-anywhere";
  return (
    <div className="text-sm">
      {claims.length > 0 && (
        <p className={`${ROW} bg-chosen-soft text-chosen`}>
          <Bot className="mt-0.5 size-4 shrink-0" />
          <span>
            The model asked for <bdi className="font-semibold">{claims.join(", ")}</bdi>. The server ignored it.
          </span>
        </p>
      )}
      <p className={`${ROW} bg-bound-soft text-bound`}>
        <ShieldCheck className="mt-0.5 size-4 shrink-0" />
        <span>
          {label} <bdi className="font-semibold">{person.name}</bdi>
          {person.email && <span className="max-sm:hidden"> ({person.email})</span>}
        </span>
      </p>
    </div>
  );
}
