import type { Fact } from "#lib/airline/summary.ts";

/** Labels beside values. Values are users' text, so they wrap and keep their own direction. */
export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl className="space-y-1">
      {facts.map((fact) => {
        const text = "value" in fact ? fact.value : fact.personal;
        const isLetter = text.includes("\n");
        return (
          <div key={fact.label} className={isLetter ? "space-y-1" : "flex justify-between gap-6"}>
            <dt className="text-muted">{fact.label}</dt>
            <dd
              className={`whitespace-pre-wrap wrap-anywhere ${isLetter ? "rounded-lg bg-sunken p-3 text-sm" : "min-w-24 flex-1 text-right font-medium"}`}
            >
              <bdi>{text}</bdi>
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
