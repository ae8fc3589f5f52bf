import { SetupError } from "#lib/setup-error.ts";
import type { Db } from "./pool.ts";

/** Refuses a login that row-level security would not hold, or that could become one with SET ROLE. */
export async function checkLogin(db: Db): Promise<void> {
  const [login] = await db.raw<{ name: string; power: string | null }[]>`
    with reachable as (select * from pg_roles where pg_has_role(oid, 'member'))
    select current_user as name, case
      when exists (select from reachable where rolsuper) then 'is a superuser'
      when exists (select from reachable where rolbypassrls) then 'bypasses row-level security'
      when exists (select from pg_class where relowner in (select oid from reachable) and relkind in ('r', 'p'))
        then 'owns tables'
    end as power`;
  if (login?.power) {
    throw new SetupError(
      `The database login ${login.name} ${login.power}, so row-level security would not hold it. ` +
        "Take that right away, or use a login that has only the grants it needs.",
    );
  }
}
