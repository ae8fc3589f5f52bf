import { PanelRightClose, ScanSearch } from "lucide-react";
import { useEffect, useState } from "react";
import type { TraceView } from "#lib/trace/view.ts";
import { api, type Problem } from "../api.ts";
import { ProblemNote } from "../ui/problem-note.tsx";
import { Supplied } from "./parts.tsx";
import { TraceDetail } from "./trace-detail.tsx";

interface Props {
  traceId: string | undefined;
  /** Changes whenever the trace may have grown. */
  version: string;
  onClose(): void;
}

/** The stored trace of the selected message. It shows what was recorded, not what the page thinks happened. */
export function Xray({ traceId, version, onClose }: Props) {
  const [answer, setAnswer] = useState<Partial<TraceView> & { error?: Problem }>();

  // biome-ignore lint/correctness/useExhaustiveDependencies: `version` is the signal to fetch again
  useEffect(() => {
    if (!traceId) return;
    let isCurrent = true;
    void api<TraceView>("GET", `/api/traces/${traceId}`).then((fetched) => isCurrent && setAnswer(fetched));
    return () => {
      isCurrent = false;
    };
  }, [traceId, version]);

  return (
    <div className="flex h-full flex-col">
      <header className="flex items-center gap-2 pt-2 pr-2 pl-4">
        <ScanSearch className="size-5 text-accent" />
        <h2 className="flex-1 text-lg font-semibold">X-ray</h2>
        <button type="button" aria-label="Hide the X-ray" className="icon-button" onClick={onClose}>
          <PanelRightClose className="size-5" />
        </button>
      </header>
      {answer?.records && <TraceDetail trace={answer as TraceView} />}
      {answer?.error && (
        <div className="p-4">
          <ProblemNote problem={answer.error} />
        </div>
      )}
      {!traceId && (
        <div className="space-y-3 p-4 text-sm">
          <p className="text-muted">Each tool call appears here, with who supplied each of its arguments.</p>
          <div className="overflow-hidden rounded-xl">
            <Supplied by="model">
              <li>Where, when and which. Anyone can talk it into anything.</li>
            </Supplied>
            <Supplied by="server">
              <li>Who you are. It comes from your sign-in, and no words can change it.</li>
            </Supplied>
          </div>
        </div>
      )}
    </div>
  );
}
