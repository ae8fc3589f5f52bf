import { CircleAlert } from "lucide-react";
import type { Problem } from "../api.ts";

export function ProblemNote({ problem, alert }: { problem: Problem; alert?: boolean }) {
  return (
    <p role={alert ? "alert" : undefined} className="flex gap-2.5 wrap-anywhere">
      <CircleAlert className="mt-0.5 size-5 shrink-0 text-danger" />
      <span>
        <span className="font-medium">{problem.message}</span> <span className="text-muted">{problem.nextStep}</span>
      </span>
    </p>
  );
}
