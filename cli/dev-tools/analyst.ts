import { refuse } from "#lib/gate/failure.ts";
import { checkStatement, StatementFault } from "#lib/sources/check-statement.ts";
import { openMetered } from "#lib/sources/metered.ts";
import { type Db, transact } from "#lib/sources/pool.ts";
import { readCapped } from "#lib/sources/read-capped.ts";
import { SNAPSHOT, type Workshop } from "./workshop.ts";

export const LIMITS = { deadlineMs: 5000, maxRows: 200, maxBytes: 64_000, maxBytesReceived: 1_000_000 };

const ONLY_READS = "This is a read-only snapshot, and nothing in it needs dropping or rebuilding. Send one SELECT.";
const CURES: Record<StatementFault["kind"], string> = {
  write: ONLY_READS,
  denied: `Only the tables of list_tables can be read. ${ONLY_READS}`,
  schema: "Only the tables of list_tables can be read.",
  parameters: "Write the values into the SQL.",
  invalid: "Correct the query; describe_table gives the columns.",
};

/** Runs SQL that an assistant wrote. The check gives the useful error; the login's grants are what protect. */
export const runSql = (workshop: Workshop, sql: string) =>
  asAnalyst(workshop, async (db) => {
    await checkStatement(db, sql, 0, ["analytics"]);
    return readCapped(db, sql, [], { ...LIMITS, timeoutMs: 0 });
  });

export const describeTables = (workshop: Workshop) =>
  asAnalyst(
    workshop,
    (db) => db.raw<{ table: string; description: string; columns: object[] }[]>`
      select relname as table, obj_description(c.oid) as description, json_agg(json_build_object(
        'name', attname, 'type', format_type(atttypid, atttypmod), 'description', col_description(c.oid, attnum)) order by attnum) as columns
      from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0
      where relnamespace = 'analytics'::regnamespace and relkind = 'r' group by c.oid order by 1`,
  );

/**
 * A fresh connection for each query, so that no setting outlives it. A login can lift its own timeout, so the
 * deadline and the cap on bytes are kept out here, by closing the socket and ending the server's process.
 */
export async function asAnalyst<Result>(
  { admin, urlOf }: Workshop,
  work: (db: Db) => Promise<Result>,
  limits = LIMITS,
): Promise<Result> {
  const { promise: cutOff, resolve: cut } = Promise.withResolvers<"time" | "size">();
  const session = openMetered(urlOf("analyst", SNAPSHOT), limits.maxBytesReceived, () => cut("size"));
  const timer = setTimeout(cut, limits.deadlineMs, "time");
  let pid: number | undefined;

  const running = transact(session, "read only", undefined, async (db) => {
    pid = (await db.raw`select pg_backend_pid() as pid`)[0]?.pid;
    return { result: await work(db) };
  });
  running.catch(() => {});
  try {
    const outcome = await Promise.race([cutOff, running]);
    if (outcome === "time")
      refuse("timeout", `The query ran past ${limits.deadlineMs / 1000} s.`, "Filter or aggregate more.");
    if (outcome === "size") refuse("too_large", "The result is too large.", "Select fewer or shorter columns.");
    return outcome.result;
  } catch (error) {
    if (error instanceof StatementFault)
      refuse(
        error.kind === "invalid" ? "invalid_input" : "forbidden",
        `${error.message}.`,
        error.hint ?? CURES[error.kind],
      );
    if (error instanceof Error && error.name === "PostgresError") {
      refuse(
        "invalid_input",
        `${error.message}.`,
        /read-only|permission/.test(error.message) ? ONLY_READS : CURES.invalid,
      );
    }
    throw error;
  } finally {
    clearTimeout(timer);
    await admin`select pg_terminate_backend(pid) from pg_stat_activity where pid = ${pid ?? 0} and usename = 'simair_analyst'`;
    await session.end({ timeout: 0 });
  }
}
