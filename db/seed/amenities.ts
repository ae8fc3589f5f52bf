type Row = [name: string, category: string, description: string, hours: string, largeAirportsOnly?: true];

// biome-ignore format: one place a line
const rows: Row[] = [
  ["First Light Coffee", "Café", "Espresso, tea, pastries and breakfast to take on board.", "04:30–22:00"],
  ["The Long Table", "Restaurant", "Sit-down food for lunch and dinner, with vegetarian and vegan dishes to eat in.", "06:00–23:00"],
  ["Quickstep Burgers", "Restaurant", "Fast food to eat in a hurry: burgers, pizza, sandwiches and snacks.", "05:00–24:00"],
  ["Noodle Line", "Restaurant", "Asian food to eat at the counter: ramen, dumplings and sushi.", "09:00–22:00", true],
  ["The Holding Pattern", "Bar", "Local beer, wine, cocktails and other drinks, with a view of the runway.", "10:00–24:00"],
  ["Page & Plug", "Shop", "Books, magazines, gifts, headphones and phone chargers.", "05:00–23:00"],
  ["Meridian Duty Free", "Shop", "Shopping for perfume, chocolate, spirits and souvenirs.", "24 hours", true],
  ["Wellspring Pharmacy", "Shop", "Medicine, toiletries and baby supplies.", "06:00–22:00"],
  ["Horizon Lounge", "Lounge", "Quiet desks, Wi-Fi, showers and a buffet, for Business passengers.", "05:00–23:00", true],
  ["Nap Cabins", "Rest", "Private rooms to sleep or shower in, by the hour.", "24 hours", true],
  ["Quiet Room", "Rest", "A chapel and space for prayer, yoga or meditation.", "24 hours"],
  ["Family Room", "Service", "A nursing room, changing tables, restrooms and toilets, and a play area for kids.", "24 hours"],
  ["Cash and Currency", "Service", "An ATM and currency exchange for money in cash.", "24 hours"],
  ["Charging Bar", "Service", "Free Wi-Fi, power outlets to charge devices, and a water fountain.", "24 hours"],
];

/** Invented places. Seeding gives each a gate in each airport. */
export const amenityKinds = rows.map(([name, category, description, hours, largeAirportsOnly = false]) => ({
  name,
  category,
  description,
  hours,
  largeAirportsOnly,
}));
