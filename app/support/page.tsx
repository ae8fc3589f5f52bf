import { cardFor } from "#app/page-call.ts";
import { requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { Tickets } from "#components/support/tickets.tsx";

export const metadata = { title: "Support" };

export default async function SupportPage({ searchParams }: { searchParams: Promise<{ before?: string }> }) {
  const principal = await requirePrincipal("/support");
  const before = Number(/^[1-9]\d{0,14}$/.exec((await searchParams).before ?? "")) || undefined;
  return (
    <SignedIn principal={principal} path="/support">
      <Tickets {...(await cardFor(principal, "list_tickets", { before }))} />
    </SignedIn>
  );
}
