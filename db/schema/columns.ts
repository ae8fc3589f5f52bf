import { customType, integer, text, timestamp, uuid } from "drizzle-orm/pg-core";

/** Whose row this is. Row-level security reads both columns; see security.sql. */
export const owner = () => ({ tenantId: text().notNull(), userId: uuid().notNull() });

export const instant = () => timestamp({ withTimezone: true });

/** Encrypted by lib/privacy/seal.ts. */
export const sealed = customType<{ data: Buffer }>({ dataType: () => "bytea" });

/** `json`, not `jsonb`: it keeps key order, and takes the NUL and lone-surrogate escapes that a model can emit. */
export const document = <Value>() =>
  customType<{ data: Value; driverData: string }>({
    dataType: () => "json",
    toDriver: (value) => JSON.stringify(value),
  })();

/** A row that is also a job. It is due from `dueAt`, which is null once it is done or given up. */
export const queued = () => ({ dueAt: instant().defaultNow(), attempts: integer().notNull().default(0) });
