import { ShoppingBag } from "lucide-react";
import { formatMoney } from "#lib/airline/format.ts";
import type { Cards } from "#tools/cards.ts";
import { useCardActions } from "./actions.ts";
import { CardFrame, type CardProps } from "./card-frame.tsx";

/** All of its words are the partner's, and are shown as plain text. */
export function ShopCard({ card: { products, page }, call }: CardProps<Cards["browse_shop"]>) {
  const { press, suggest } = useCardActions();
  return (
    <CardFrame call={call} icon={ShoppingBag} title={call.title} aside="Written by its merchants">
      <ul className="divide-y">
        {products.map(({ id, title, merchant, price, currency, isShipped }) => (
          <li key={id} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
            <p className="min-w-0 flex-1 basis-40 leading-tight wrap-anywhere">
              <bdi className="block font-medium">{title}</bdi>
              <span className="text-sm text-muted">{merchant}</span>
            </p>
            <p className="px-2 font-semibold">{formatMoney(price, currency)}</p>
            {page === undefined && (
              <button
                type="button"
                aria-label={`Details of ${title}`}
                className="chip"
                onClick={() => suggest(`Show me the shop's page for ${id}`)}
              >
                Details
              </button>
            )}
            <button
              type="button"
              aria-label={`Buy ${title}`}
              className="chip"
              onClick={() =>
                isShipped ? suggest(`Buy the ${id} and deliver it to `) : press("buy_item", { product: id })
              }
            >
              Buy
            </button>
          </li>
        ))}
      </ul>
      {page && (
        <p dir="auto" className="border-t p-4 whitespace-pre-wrap wrap-anywhere">
          {page}
        </p>
      )}
    </CardFrame>
  );
}
