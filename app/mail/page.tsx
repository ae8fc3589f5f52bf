import { cardFor } from "#app/page-call.ts";
import { requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { Mail } from "#components/mail/mail.tsx";

export const metadata = { title: "Mail" };

export default async function MailPage() {
  const principal = await requirePrincipal("/mail");
  return (
    <SignedIn principal={principal} path="/mail">
      <Mail {...(await cardFor(principal, "list_mail"))} />
    </SignedIn>
  );
}
