import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { scriptOf } from "./project.ts";

const FORBIDDEN = {
  "lib/up.ts": ["anything", "#tools/toolsets.ts"],
  "lib/agent/relative.ts": ["anything", "../../app/caller.ts"],
  "lib/chat/clerk.ts": ["asClerk", "#lib/sources/logins.ts"],
  "tools/own-login.ts": ["asAgent", "#lib/sources/logins.ts"],
  "app/forge.ts": ["verifiedPrincipal", "#lib/identity/principal.ts"],
  "lib/gate/airline.ts": ["RULES", "#lib/airline/rules.ts"],
  "lib/sources/who.ts": ["identify", "#lib/identity/identity.ts"],
  "lib/agent/offline/peek.ts": ["asApp", "#lib/sources/logins.ts"],
  "components/server.ts": ["runtime", "#lib/runtime.ts"],
  "app/api/dev.ts": ["devToolsServer", "#cli/dev-tools/server.ts"],
  "tools/dev.ts": ["runSql", "../cli/dev-tools/analyst.ts"],
  "cli/web/dev.ts": ["runSql", "../dev-tools/analyst.ts"],
  "app/driver.ts": ["drizzle", "drizzle-orm/postgres-js"],
};

test("the linter refuses each import that would cross a layer", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "simair-layers-"));
  cpSync("biome.json", path.join(folder, "biome.json"));
  for (const [file, [name, from]] of Object.entries(FORBIDDEN)) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), `import { ${name} } from "${from}";\nconsole.log(${name});\n`);
  }
  const args = [scriptOf("@biomejs/biome"), "lint", "--vcs-enabled=false", "--reporter=github"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  rmSync(folder, { recursive: true });

  const refused = stdout
    .split("\n")
    .filter((line) => line.includes("noRestrictedImports"))
    .join()
    .replaceAll("\\", "/");
  expect(Object.keys(FORBIDDEN).filter((file) => !refused.includes(file))).toEqual([]);
});
