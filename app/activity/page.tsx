import { z } from "zod";
import { requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { Activity } from "#components/xray/activity.tsx";
import { asApp } from "#lib/sources/logins.ts";
import { listTraces } from "#lib/trace/view.ts";

export const metadata = { title: "Activity" };

export default async function ActivityPage({ searchParams }: { searchParams: Promise<{ before?: string }> }) {
  const principal = await requirePrincipal("/activity");
  const before = z.coerce
    .number()
    .pipe(z.int32())
    .safeParse((await searchParams).before).data;
  return (
    <SignedIn principal={principal} path="/activity">
      <Activity {...(await asApp(principal, (db) => listTraces(db, before)))} />
    </SignedIn>
  );
}
