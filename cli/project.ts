import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { SetupError } from "#lib/setup-error.ts";

export const root = path.resolve(import.meta.dirname, "..");

/** False for an installed package, which ships its build and has no lockfile. */
export const isCheckout = existsSync(path.join(root, "package-lock.json"));

/** Keeps the tools off the network, and makes their own child processes use this same Node. */
export const toolEnv = (): NodeJS.ProcessEnv => ({
  ...process.env,
  PATH: `${path.dirname(process.execPath)}${path.delimiter}${process.env.PATH}`,
  NEXT_TELEMETRY_DISABLED: "1",
});

/** The script behind a dependency's command, so that it starts without a shell on any platform. */
export function scriptOf(name: string): string {
  const folder = path.join(root, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  return path.join(folder, typeof bin === "string" ? bin : String(Object.values(bin)[0]));
}

export async function runTool(name: string, args: string[], env = toolEnv()): Promise<void> {
  const [code] = await once(
    spawn(process.execPath, [scriptOf(name), ...args], { cwd: root, env, stdio: "inherit" }),
    "exit",
  );
  if (code !== 0) throw new SetupError(`${name} failed; see above.`);
}

/** Ends the process with one line for a fault that the user can mend, and a stack for any other. */
export function exitWith(error: unknown): never {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(1);
}
