import { Armchair } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { formatDay, formatMoney } from "#lib/airline/format.ts";
import type { Cards } from "#tools/cards.ts";
import { useCardActions } from "./actions.ts";
import { CardFrame, type CardProps } from "./card-frame.tsx";
import { routeOf } from "./journey-line.tsx";

const LOOKS = {
  Free: "border-accent bg-accent-soft text-accent",
  "Exit row": "border-2 border-dashed border-accent text-accent",
  Yours: "border-accent bg-accent text-on-accent",
  Taken: "cursor-default border-sunken bg-sunken text-muted",
};

/** The nose is on the left, so left and right move between rows. */
const MOVES: Record<string, [rows: number, letters: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export function SeatMapCard({ card, call }: CardProps<Cards["show_seat_map"]>) {
  const { reference, passengers, currency, flights, seats, chosen, journey } = card;
  const [{ flight, from }] = journey.legs;
  const { press } = useCardActions();
  const [passenger, setPassenger] = useState(1);
  const [focused, setFocused] = useState((chosen.find(Boolean) ?? seats.find(({ free }) => free)?.id) || seats[0]?.id);
  const rows = [...new Set(seats.map(({ row }) => row))];
  const letters = [...new Set(seats.map(({ id }) => id.slice(-1)))];
  const exitFee = Math.max(...seats.map(({ fee }) => fee));

  function move(event: KeyboardEvent<HTMLButtonElement>, row: number, letter: string) {
    const [byRows, byLetters] = MOVES[event.key] ?? [];
    if (byRows === undefined || byLetters === undefined) return;
    event.preventDefault();
    const target = `${row + byRows}${letters[letters.indexOf(letter) + byLetters]}`;
    event.currentTarget.closest("fieldset")?.querySelector<HTMLElement>(`[value="${target}"]`)?.focus();
  }

  return (
    <CardFrame
      call={call}
      icon={Armchair}
      title={`Seats on ${flight}`}
      aside={`${routeOf(journey)} · ${formatDay(from.date)} · ${journey.cabin}`}
    >
      {(flights.length > 1 || passengers.length > 1) && (
        <div className="flex flex-wrap gap-2 px-4 pt-4">
          {passengers.length > 1 &&
            passengers.map((name, index) => (
              <button
                key={name}
                type="button"
                aria-pressed={passenger === index + 1}
                className="chip"
                onClick={() => setPassenger(index + 1)}
              >
                <bdi>{name}</bdi> {chosen[index]}
              </button>
            ))}
          {flights
            .filter((other) => other !== flight)
            .map((other) => (
              <button
                key={other}
                type="button"
                className="chip"
                onClick={() => press("show_seat_map", { reference, flight: other })}
              >
                Seats on {other}
              </button>
            ))}
        </div>
      )}
      <fieldset
        aria-label="Seats. Arrow keys move, Enter chooses."
        className="flex min-w-0 justify-center-safe gap-1 overflow-x-auto p-4"
      >
        {rows.map((row) => (
          <div key={row} className="flex flex-col-reverse items-center gap-1">
            {seats
              .filter((seat) => seat.row === row)
              .map(({ id, position, fee, free }) => {
                const state = chosen.includes(id) ? "Yours" : !free ? "Taken" : fee ? "Exit row" : "Free";
                const letter = id.slice(-1);
                return (
                  <button
                    key={id}
                    type="button"
                    value={id}
                    aria-label={`${id}, ${position}, ${state.toLowerCase()}${free && fee ? `, ${formatMoney(fee, currency)}` : ""}`}
                    aria-disabled={!free}
                    tabIndex={id === focused ? 0 : -1}
                    onFocus={() => setFocused(id)}
                    onKeyDown={(event) => move(event, row, letter)}
                    onClick={() => free && press("choose_seat", { reference, flight, passenger, seat: id })}
                    className={`size-8.5 rounded-l-sm rounded-r-lg border text-xs font-semibold ${LOOKS[state]} ${letter === "D" ? "mb-4" : ""}`}
                  >
                    {state === "Taken" ? "×" : letter}
                  </button>
                );
              })}
            <span aria-hidden className="text-xs text-muted">
              {row}
            </span>
          </div>
        ))}
      </fieldset>
      <ul className="flex flex-wrap justify-center gap-x-5 gap-y-1 px-4 pb-4 text-sm text-muted">
        {Object.entries(LOOKS)
          .filter(([state]) => state !== "Exit row" || exitFee > 0)
          .map(([state, look]) => (
            <li key={state} className="flex items-center gap-1.5">
              <span className={`size-4 rounded-sm border ${look}`} />
              {state === "Exit row" ? `Exit row, ${formatMoney(exitFee, currency)}` : state}
            </li>
          ))}
      </ul>
    </CardFrame>
  );
}
