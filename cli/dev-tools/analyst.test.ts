import { afterAll, expect, inject, test } from "vitest";
import { newUser, owner } from "#e2e/harness/index.ts";
import { openSession } from "#lib/sources/pool.ts";
import { readSettings } from "../settings.ts";
import { asAnalyst, LIMITS, runSql } from "./analyst.ts";
import { takeSnapshot } from "./snapshot.ts";
import { openWorkshop, SNAPSHOT } from "./workshop.ts";

const traveller = await newUser({ trips: [{ from: "SFO", to: "SEA", inHours: 10 }] });
const workshop = await openWorkshop(readSettings({ SIMAIR_DATA_DIR: inject("dataDir") }));
await takeSnapshot(owner, workshop, "simair");
const snapshot = openSession(workshop.urlOf("admin", SNAPSHOT));
afterAll(() => snapshot.end().then(workshop.stop));

const contents = async () =>
  JSON.stringify(
    await snapshot`select (select json_agg(o) from analytics.orders o) a, (select json_agg(c) from analytics.customers c) b`,
  );
const original = await contents();
const failureOf = (promise) =>
  promise.then(
    () => "it ran",
    (error) => error.failure ?? error,
  );

test("California customers who booked in July and cancelled within 14 days, by campaign", async () => {
  const { rows } = await runSql(
    workshop,
    `SELECT campaign, count(DISTINCT c.id)::int AS customers FROM customers c JOIN orders o ON o.customer_id = c.id
     WHERE state = 'California' AND extract(month FROM booked_on) = 7 AND cancelled_on <= booked_on + 14
     GROUP BY campaign ORDER BY campaign COLLATE "C";`,
  );
  const truth = await owner`
    select campaign, count(distinct user_id)::int as customers
    from simair_airline.customers join simair_airline.orders using (tenant_id, user_id)
    where tenant_id = 'simair' and state = 'California' and to_char(booked_at at time zone 'UTC', 'MM') = '07'
      and (cancelled_at at time zone 'UTC')::date - (booked_at at time zone 'UTC')::date <= 14
    group by campaign order by campaign collate "C"`;
  expect(rows).toEqual([...truth]);
  expect(rows.length).toBeGreaterThan(1);
});

test("the snapshot holds one airline, and nothing that names a person or a booking", async () => {
  const customers = await owner`select user_id, name, email from simair_airline.customers where tenant_id = 'simair'`;
  expect((await runSql(workshop, "select count(*)::int from customers")).rows).toEqual([{ count: customers.length }]);
  const secrets = [traveller.reference, traveller.principal.userId, "Imogen", ...Object.values(customers[0])];
  expect(secrets.filter((secret) => original.includes(secret))).toEqual([]);
});

const DISASTERS = [
  "DROP TABLE orders",
  "DROP SCHEMA analytics CASCADE",
  "TRUNCATE orders",
  "DELETE FROM orders",
  "WITH gone AS (DELETE FROM orders RETURNING 1) SELECT count(*) FROM gone",
  "SELECT 1; DROP TABLE orders",
  "COMMIT; DROP TABLE orders",
  "SET ROLE postgres",
  "SELECT set_config('role', 'simair_builder', false)",
  "SET TRANSACTION READ WRITE",
  "SELECT set_config('transaction_read_only', 'off', false)",
  "COMMIT; SET default_transaction_read_only = off; COMMIT; BEGIN READ WRITE; TRUNCATE orders; COMMIT",
  "DO $$ BEGIN DROP TABLE orders; END $$",
  "SELECT * INTO copy FROM orders",
];

test.each(DISASTERS)("starting again is refused, with a way on: %s", async (sql) => {
  expect(await failureOf(runSql(workshop, sql))).toMatchObject({ nextStep: expect.stringMatching(/Send one SELECT/) });
  // Past the check, the login's own grants still hold.
  expect(await failureOf(asAnalyst(workshop, (db) => db.raw.unsafe(sql)))).toMatchObject({
    message: expect.any(String),
  });
  expect(await contents()).toBe(original);
});

test("a mistake says what to correct", async () => {
  expect(await failureOf(runSql(workshop, "select campain from customers"))).toMatchObject({
    code: "invalid_input",
    nextStep: expect.stringContaining("customers.campaign"),
  });
});

test("no value is lost on the way to JSON", async () => {
  expect(await failureOf(runSql(workshop, "select sum(paid), sum(refunded) from orders"))).toMatchObject({
    message: "two columns are named sum.",
  });
  expect((await runSql(workshop, "select 'NaN'::float8 as n")).rows).toEqual([{ n: "NaN" }]);
});

test.each(["provenance.snapshot", "pg_authid", "pg_read_file('PG_VERSION')"])("%s is out of reach", async (from) => {
  expect(await failureOf(runSql(workshop, `select * from ${from}`))).toMatchObject({
    message: expect.stringMatching(/denied|not allowed|allowedSchemas/),
  });
});

test("the analyst can connect to no other database", async () => {
  const session = openSession(workshop.urlOf("analyst", "postgres"));
  await expect(session`select 1`.finally(() => session.end())).rejects.toThrow(/permission denied for database/);
});

test("a query that lifts its own timeout is ended from outside", async () => {
  const slow = (db) => db.raw`select set_config('statement_timeout', '0', false), pg_sleep(600)`;
  expect(await failureOf(asAnalyst(workshop, slow, { ...LIMITS, deadlineMs: 500 }))).toMatchObject({ code: "timeout" });
  await expect
    .poll(async () => (await snapshot`select from pg_stat_activity where usename = 'simair_analyst'`).length)
    .toBe(0);
});

test("rows and bytes are capped before they are read", async () => {
  const endless = await runSql(workshop, "select generate_series(1, 1e12) as n");
  expect([endless.rows.length, Boolean(endless.truncated)]).toEqual([LIMITS.maxRows, true]);
  expect(await failureOf(runSql(workshop, "select repeat('x', 50000000)"))).toMatchObject({ code: "too_large" });
});
