import { pgSchema, primaryKey } from "drizzle-orm/pg-core";
import { owner, sealed } from "./columns.ts";

export const privacy = pgSchema("simair_privacy");

/** Each user's key, sealed under their tenant's. */
export const userKeys = privacy.table("user_keys", { ...owner(), wrapped: sealed().notNull() }, (table) => [
  primaryKey({ columns: [table.tenantId, table.userId] }),
]);
