import type { CardOf } from "#lib/gate/tool.ts";
import type { browseShop } from "./browse-shop.ts";
import type { findAmenities } from "./find-amenities.ts";
import type { flightStatus } from "./flight-status.ts";
import type { listMail } from "./list-mail.ts";
import type { listOrders } from "./list-orders.ts";
import type { listTickets } from "./list-tickets.ts";
import type { listMandates } from "./mandates.ts";
import type { searchFlights } from "./search-flights.ts";
import type { searchPolicies } from "./search-policies.ts";
import type { showBoardingPass } from "./show-boarding-pass.ts";
import type { showSeatMap } from "./show-seat-map.ts";

/** The screen's half of each read tool's result, inferred from the tool. */
export interface Cards {
  search_flights: CardOf<typeof searchFlights>;
  show_seat_map: CardOf<typeof showSeatMap>;
  show_boarding_pass: CardOf<typeof showBoardingPass>;
  flight_status: CardOf<typeof flightStatus>;
  find_amenities: CardOf<typeof findAmenities>;
  search_policies: CardOf<typeof searchPolicies>;
  browse_shop: CardOf<typeof browseShop>;
  list_mandates: CardOf<typeof listMandates>;
  list_mail: CardOf<typeof listMail>;
  list_tickets: CardOf<typeof listTickets>;
  list_orders: CardOf<typeof listOrders>;
}
