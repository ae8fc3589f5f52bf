import { orNotFound, requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { ApprovalPage } from "#components/approval/approval-page.tsx";
import { readProposal } from "#lib/gate/proposal-views.ts";
import { asApp } from "#lib/sources/logins.ts";

export const metadata = { title: "Approval" };

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const principal = await requirePrincipal(`/approvals/${id}`);
  const standing = await asApp(principal, (db) => readProposal(db, id)).catch(orNotFound);
  return (
    <SignedIn principal={principal} path={`/approvals/${id}`}>
      <ApprovalPage {...standing} />
    </SignedIn>
  );
}
