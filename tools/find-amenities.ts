import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { amenities } from "#db/schema/airline.ts";
import { airportAt, requirePlace } from "#lib/airline/places.ts";
import { readTool } from "#lib/gate/tool.ts";
import { place } from "./airline-tool.ts";
import { requireCurrentFlight } from "./queries/orders.ts";

const output = z.object({
  airport: z.string(),
  amenities: z.array(
    z.object({
      name: z.string(),
      category: z.string(),
      description: z.string(),
      location: z.string(),
      hours: z.string(),
    }),
  ),
  message: z.string().optional(),
});

export const findAmenities = readTool({
  name: "find_amenities",
  title: "At the airport",
  description: "Find food, shops, lounges and services in an airport. Omit the airport for the user's next departure.",
  risks: ["private", "untrusted"],
  input: z.strictObject({
    airport: place.optional(),
    query: z.string().trim().max(200).optional().describe("Such as coffee"),
  }),
  output,
  safe: ["airport", "amenities", "message"],

  async run({ airport: named, query }, context) {
    const airport = named ? requirePlace(named)[0] : airportAt((await requireCurrentFlight(context)).origin);
    // Any of the words. The text is a bound value, and never query syntax.
    const words = query ? sql`replace(plainto_tsquery('english', ${query})::text, ' & ', ' | ')::tsquery` : undefined;
    const { name, category, description, location, hours, search } = amenities;
    const found = await context.db
      .select({ name, category, description, location, hours })
      .from(amenities)
      .where(
        and(
          eq(amenities.tenantId, context.principal.tenantId),
          eq(amenities.airport, airport.code),
          words && sql`${search} @@ ${words}`,
        ),
      )
      .orderBy(words ? desc(sql`ts_rank(${search}, ${words})`) : category, name)
      .limit(words ? 5 : 20);
    return {
      model: {
        airport: airport.code,
        amenities: found,
        ...(found.length === 0 && { message: "Nothing there matches." }),
      },
      card: { airport: `${airport.name} (${airport.code})`, amenities: found },
    };
  },
});
