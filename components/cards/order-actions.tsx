import { useCardActions } from "./actions.ts";

/** What can be done with a booking. A write among these only proposes. */
export function OrderActions({ reference, checkedIn }: { reference: string; checkedIn: boolean }) {
  const { press, suggest } = useCardActions();
  const actions: [string, () => void][] = [
    checkedIn
      ? ["Boarding pass", () => press("show_boarding_pass", { reference })]
      : ["Check in", () => press("check_in", { reference })],
    ["Seats", () => press("show_seat_map", { reference })],
    ["Add a bag", () => press("add_bags", { reference })],
    ["Change", () => suggest(`Change ${reference} to `)],
    ["Cancel", () => press("cancel_order", { reference })],
  ];
  return (
    <div className="flex flex-wrap gap-2">
      {actions.map(([label, onClick]) => (
        <button key={label} type="button" aria-label={`${label} ${reference}`} className="chip" onClick={onClick}>
          {label}
        </button>
      ))}
    </div>
  );
}
