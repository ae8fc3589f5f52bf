import { orNotFound, requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { Page } from "#components/ui/page.tsx";
import { TraceDetail } from "#components/xray/trace-detail.tsx";
import { asApp } from "#lib/sources/logins.ts";
import { readTrace } from "#lib/trace/view.ts";

export const metadata = { title: "Trace" };

export default async function TracePage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const principal = await requirePrincipal(`/activity/${id}`);
  const trace = await asApp(principal, (db) => readTrace(db, id)).catch(orNotFound);
  return (
    <SignedIn principal={principal} path="/activity">
      <Page title="Trace">
        <div className="rounded-2xl border bg-surface">
          <TraceDetail trace={trace} />
        </div>
      </Page>
    </SignedIn>
  );
}
