import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { ButtonResult } from "#lib/chat/press-button.ts";
import type { CallView } from "#lib/chat/view.ts";
import { api, type Problem } from "../api.ts";
import { useApprovals } from "./approvals.ts";

/** A button or form outside any chat. It calls the gate, and opens the modal if the call is held. */
export function usePageAction() {
  const { learn, review } = useApprovals();
  const [latest, setLatest] = useState<{ call?: CallView; error?: Problem }>({});
  async function press(tool: string, input: object) {
    const answer = await api<ButtonResult>("POST", "/api/calls", { tool, input });
    learn(answer.proposals ?? []);
    setLatest(answer);
    if (answer.call?.result.status === "held") review(answer.call.result.proposalId);
  }
  const problem = latest.call?.result.status === "failed" ? latest.call.result.failure : latest.error;
  return { press, latest, problem };
}

export function useRefreshOnApproval(): void {
  const router = useRouter();
  const approved = Object.values(useApprovals().known).filter(({ status }) => status === "approved").length;
  useEffect(() => void (approved > 0 && router.refresh()), [approved, router]);
}
