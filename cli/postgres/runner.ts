import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  closeSync,
  cpSync,
  lchownSync,
  mkdtempSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Binaries, programIn } from "./binaries.ts";

export interface Runner {
  /** A file in the cluster's folder, as the programs must be told it. */
  pathTo(name: string): string;
  /** Resolves to the program's complaint, or to nothing if it succeeded. */
  run(program: "initdb" | "pg_ctl", args: string[]): Promise<string | undefined>;
  dispose(): void;
}

/**
 * Runs PostgreSQL's programs on `folder`. They refuse to run as root, so root hands them to an unprivileged
 * account. That account cannot walk through a 0700 home, so on Linux it gets the folder already open, as file
 * descriptor 3, and a copy of any bundled binaries.
 */
export function runnerFor(folder: string, binaries: Binaries): Runner {
  const account = process.getuid?.() === 0 ? unprivilegedAccount() : undefined;
  const byDescriptor = account && process.platform === "linux";
  const copy = account && binaries.bundled ? copyOf(binaries) : undefined;

  return {
    pathTo: (name) => path.join(byDescriptor ? "/proc/self/fd/3" : folder, name),
    async run(program, args) {
      if (account) handOver(folder, account);
      const descriptors = byDescriptor ? [openSync(folder, "r")] : [];
      const child = spawn(programIn(copy ? path.join(copy, "bin") : binaries.folder, program), args, {
        ...account,
        cwd: path.parse(folder).root,
        env: { ...withoutPostgresSettings(process.env), LC_ALL: "C" },
        stdio: ["ignore", "ignore", "pipe", ...descriptors],
        windowsHide: true,
      });
      descriptors.forEach(closeSync);
      let complaint = "";
      child.stderr?.on("data", (chunk) => (complaint += chunk));
      // Not "close": on Windows the server inherits the pipe and keeps it open.
      const [code] = await once(child, "exit");
      child.stderr?.destroy();
      return code === 0 ? undefined : complaint.trim() || `${program} exited with ${code}`;
    },
    dispose: () => copy && rmSync(copy, { recursive: true, force: true }),
  };
}

/** PGPORT, PGPASSWORD and the like are about somebody's other database. */
export const withoutPostgresSettings = (env: NodeJS.ProcessEnv) =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !/^PG[A-Z]/.test(name))) as NodeJS.ProcessEnv;

function unprivilegedAccount() {
  const idOf = (flag: string) =>
    ["postgres", "nobody"].map((name) => Number(spawnSync("id", [flag, name]).stdout)).find(Boolean) ?? 65534;
  return { uid: idOf("-u"), gid: idOf("-g") };
}

function handOver(folder: string, { uid, gid }: { uid: number; gid: number }): void {
  const entries = readdirSync(folder, { recursive: statSync(folder).uid !== uid });
  for (const entry of [...entries, "."]) lchownSync(path.join(folder, String(entry)), uid, gid);
}

function copyOf(binaries: Binaries): string {
  const copy = mkdtempSync(path.join(tmpdir(), "simair-postgres-"));
  cpSync(path.dirname(binaries.folder), copy, { recursive: true, verbatimSymlinks: true });
  for (const entry of [".", ...readdirSync(copy, { recursive: true })])
    chmodSync(path.join(copy, String(entry)), 0o755);
  return copy;
}
