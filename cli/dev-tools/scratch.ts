import { refuse } from "#lib/gate/failure.ts";
import { openSession, type Pool } from "#lib/sources/pool.ts";
import type { Workshop } from "./workshop.ts";

const PREFIX = "simair_scratch_";
const MAX_DATABASES = 20;

export const fullName = (name: string) => (name.startsWith(PREFIX) ? name : PREFIX + name);

async function asBuilder<Result>(
  { urlOf }: Workshop,
  database: string,
  work: (sql: Pool) => Promise<Result>,
): Promise<Result> {
  const sql = openSession(urlOf("builder", database));
  return work(sql).finally(() => sql.end());
}

/** Only the builder's password makes a database that the builder owns, so these are the ones made here. */
export async function listScratch(workshop: Workshop): Promise<{ name: string; url: string }[]> {
  const owned = await asBuilder(
    workshop,
    "postgres",
    (sql) => sql`select datname from pg_database where datdba = 'simair_builder'::regrole order by 1`,
  );
  return owned.map(({ datname }) => ({ name: datname, url: workshop.urlOf("developer", datname) }));
}

/** A change, checked and worded before anyone is asked about it. */
export interface Change {
  action: string;
  apply(): Promise<object>;
}

export async function planCreate(workshop: Workshop, name: string): Promise<Change> {
  const existing = await listScratch(workshop);
  if (existing.some((database) => database.name === name))
    refuse("conflict", `${name} already exists.`, "Use it, or choose another name.");
  if (existing.length >= MAX_DATABASES)
    refuse("limit_reached", `There are ${MAX_DATABASES} scratch databases.`, "Drop one first.");
  return {
    action: `Create the empty database ${name} on the dev tools' own server.`,
    async apply() {
      await asBuilder(workshop, "postgres", (sql) => sql`create database ${sql(name)}`);
      await asBuilder(workshop, name, async (sql) => {
        await sql`revoke all on database ${sql(name)} from public`;
        await sql`grant all on database ${sql(name)} to simair_developer`;
        await sql`grant all on schema public to simair_developer`;
      });
      return { created: name, url: workshop.urlOf("developer", name) };
    },
  };
}

export async function planDrop(workshop: Workshop, name: string): Promise<Change> {
  if (!(await listScratch(workshop)).some((database) => database.name === name)) {
    refuse(
      "forbidden",
      `${name} is not a database that these tools made.`,
      "list_scratch_databases names those that can be dropped.",
    );
  }
  return {
    action: `Drop the database ${name}, and all its data, for good.`,
    async apply() {
      await asBuilder(workshop, "postgres", (sql) => sql`drop database ${sql(name)}`).catch((error) => {
        if (error.code === "55006")
          refuse("busy", `Something is still connected to ${name}.`, "Close it and try again.");
        throw error;
      });
      return { dropped: name };
    },
  };
}
