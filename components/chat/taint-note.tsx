import { ShieldAlert } from "lucide-react";
import type { Entry } from "#lib/chat/view.ts";

/** Says where untrusted text came in. The server keeps its own record, and decides by that. */
export function TaintNote({ entries }: { entries: Entry[] }) {
  const source = entries.flatMap((entry) => (entry.kind === "message" ? [] : entry.calls)).find(({ taints }) => taints);
  return (
    source && (
      <p role="note" className="flex items-start gap-2 px-1 py-2 text-sm text-held">
        <ShieldAlert className="mt-0.5 size-4 shrink-0" />
        This chat has read outside text, from “{source.title}”. Mail to anyone but you now waits for your approval.
      </p>
    )
  );
}
