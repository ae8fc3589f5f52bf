import type { Row } from "#lib/trace/chain.ts";

/** A trace record as the driver returns it from a cursor, which Drizzle has none of. */
export interface RawRow extends Pick<Row, "position" | "kind" | "facts" | "body" | "hash"> {
  id: string;
  tenant_id: string;
  user_id: string;
  trace_id: string;
  recorded_at: string;
}

export const rowOf = (raw: RawRow): Row => ({
  ...raw,
  id: Number(raw.id),
  tenantId: raw.tenant_id,
  userId: raw.user_id,
  traceId: raw.trace_id,
  recordedAt: new Date(raw.recorded_at),
});
