"use client";

import { useEffect, useId, useRef, useState } from "react";
import type { TraceView } from "#lib/trace/view.ts";
import { Sent } from "./sent.tsx";
import { Steps } from "./steps.tsx";

const TABS = ["Calls", "Sent to the model"] as const;

export function TraceDetail({ trace }: { trace: TraceView }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Calls");
  const panel = useRef<HTMLDivElement>(null);
  const id = useId();

  // biome-ignore lint/correctness/useExhaustiveDependencies: runs again for each new record
  useEffect(() => {
    const newest = tab === "Calls" ? [...(panel.current?.querySelectorAll("section") ?? [])].at(-1) : undefined;
    panel.current?.scrollTo({
      top: newest ? newest.offsetTop + newest.offsetHeight + 48 - panel.current.clientHeight : 0,
    });
  }, [tab, trace.id, trace.records.length]);

  return (
    <div className="flex min-h-0 flex-1 flex-col text-sm">
      <div role="tablist" aria-label="X-ray" className="flex gap-4 border-b px-4">
        {TABS.map((name, index) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={tab === name}
            aria-controls={id}
            tabIndex={tab === name ? 0 : -1}
            onFocus={() => setTab(name)}
            onClick={() => setTab(name)}
            onKeyDown={({ key, currentTarget }) =>
              /^Arrow(Left|Right)$/.test(key) &&
              currentTarget.parentElement?.querySelectorAll("button")[1 - index]?.focus()
            }
            className="-mb-px border-b-2 border-transparent py-2.5 font-medium text-muted aria-selected:border-accent aria-selected:text-ink"
          >
            {name}
          </button>
        ))}
      </div>
      <div
        ref={panel}
        id={id}
        role="tabpanel"
        aria-label={tab}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keyboard
        tabIndex={0}
        className="relative space-y-3 overflow-y-auto p-4 -outline-offset-2"
      >
        {tab === "Calls" ? (
          <>
            <p>{trace.summary}</p>
            <Steps records={trace.records} legend={trace.legend} />
            <p className="px-1 text-xs text-muted">Trace {trace.id}</p>
          </>
        ) : (
          <Sent trace={trace} />
        )}
      </div>
    </div>
  );
}
