import { notFound } from "next/navigation";
import { cardFor } from "#app/page-call.ts";
import { requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { Shopping } from "#components/shop/shopping.tsx";
import { runtime } from "#lib/runtime.ts";

export const metadata = { title: "Shopping" };

export default async function ShopPage() {
  const principal = await requirePrincipal("/shop");
  if (!runtime().shop) notFound();
  // A mandate can be revoked while the shop is down.
  const catalogue = await cardFor(principal, "browse_shop").catch(() => undefined);
  return (
    <SignedIn principal={principal} path="/shop">
      <Shopping {...(await cardFor(principal, "list_mandates"))} products={catalogue?.products} />
    </SignedIn>
  );
}
