import { randomUUID } from "node:crypto";
import postgres from "postgres";
import type { Db } from "./pool.ts";

interface PlanNode {
  "Node Type": string;
  Schema?: string;
  "Relation Name"?: string;
  Plans?: PlanNode[];
}

/** What is wrong with a statement. Whoever asked words the cure, unless PostgreSQL has a `hint`. */
export class StatementFault extends Error {
  readonly kind: "invalid" | "write" | "denied" | "schema" | "parameters";
  readonly hint: string | undefined;

  constructor(kind: StatementFault["kind"], message: string, hint?: string) {
    super(message);
    this.kind = kind;
    this.hint = hint;
  }
}

/**
 * Plans a statement as the login that will run it, and throws unless it is one read within the allowed schemas.
 * Returns the names of its columns.
 */
export async function checkStatement(db: Db, statement: string, parameterCount: number, allowedSchemas?: string[]) {
  const plan = await explain(db, statement, parameterCount).catch((error) => {
    if (!(error instanceof postgres.PostgresError)) throw error;
    const isNotOneQuery = error.code === "42601" && !(Number(error.position) > PREPARE_LENGTH + 1);
    if (isNotOneQuery) throw new StatementFault("write", `the statement is not a single SELECT (${error.message})`);
    throw new StatementFault(error.code === "42501" ? "denied" : "invalid", error.message, error.hint);
  });

  for (const node of walk(plan)) {
    if (["ModifyTable", "LockRows"].includes(node["Node Type"]))
      throw new StatementFault("write", "the statement writes or locks rows");
    const { Schema: schema, "Relation Name": table } = node;
    if (schema && table && !(allowedSchemas?.includes(schema) ?? !/^(pg_|information_schema$)/.test(schema))) {
      throw new StatementFault("schema", `the statement reads ${schema}.${table}`);
    }
  }
  // Row-level security trusts the transaction's settings, so a statement that sets them could pick its user.
  const [, writer] = /\b(set_config|nextval|setval|lo_\w+)\(/.exec(JSON.stringify(plan)) ?? [];
  if (writer) throw new StatementFault("write", `the statement calls ${writer}(), which changes state`);
  const [, runner] = /\b(\w+_to_xml\w*|ts_stat|ts_rewrite)\(/.exec(JSON.stringify(plan)) ?? [];
  if (runner) throw new StatementFault("schema", `the statement calls ${runner}(), which hides what it reads`);

  const { columns } = await db.raw.unsafe(statement, Array(parameterCount).fill(null), { simple: false }).describe();
  const names = columns.map(({ name }) => name);
  // Rows are keyed by name, so one of the two would be lost.
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new StatementFault("invalid", `two columns are named ${twice}`, "Give each its own name, with AS.");
  return names;
}

const prepareAs = (name: string) => `PREPARE "${name}" AS `;
const PREPARE_LENGTH = prepareAs(randomUUID()).length;

async function explain(db: Db, statement: string, parameterCount: number): Promise<PlanNode> {
  const name = randomUUID();
  // A plan made for null values could fold a table away, and hide it from this check.
  await db.raw`set local plan_cache_mode = force_generic_plan`;
  // The extended protocol refuses a second statement after a semicolon.
  await db.raw.unsafe(prepareAs(name) + statement.trimStart(), [], { simple: false });
  const [used] =
    await db.raw`select cardinality(parameter_types) as n from pg_prepared_statements where name = ${name}`;
  if (used?.n !== parameterCount) {
    throw new StatementFault("parameters", `the statement takes ${used?.n} values and is given ${parameterCount}`);
  }
  // PREPARE checks no grants; EXPLAIN does.
  const nulls = parameterCount ? `(${Array(parameterCount).fill("NULL")})` : "";
  const [row] = await db.raw.unsafe(`EXPLAIN (VERBOSE, FORMAT JSON) EXECUTE "${name}"${nulls}`);
  await db.raw.unsafe(`DEALLOCATE "${name}"`);
  return row?.["QUERY PLAN"][0].Plan;
}

const walk = (node: PlanNode): PlanNode[] => [node, ...(node.Plans ?? []).flatMap(walk)];
