import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { SetupError } from "#lib/setup-error.ts";
import { runTool } from "./project.ts";

/** The Chromium for the browser tests: the one named or on PATH, else Playwright's own, else Debian's. */
export async function ensureBrowser(): Promise<string> {
  const present = process.env.SIMAIR_BROWSER || onPath();
  if (present) return present;

  const own = (await import("@playwright/test")).chromium.executablePath();
  if (!existsSync(own)) await runTool("@playwright/test", ["install", "--no-shell", "chromium"]).catch(() => {});
  if (existsSync(own)) return own;

  if (process.getuid?.() === 0) {
    console.error("Playwright's Chromium could not be fetched. Installing Debian's…");
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    for (const args of [["update"], ["install", "--yes", "--no-install-recommends", "chromium"]]) {
      spawnSync("apt-get", ["-qq", ...args], { env, stdio: ["ignore", "ignore", "inherit"] });
    }
  }
  const installed = onPath();
  if (!installed)
    throw new SetupError("No browser could be installed. Install Chromium, or set SIMAIR_BROWSER to one.");
  return installed;
}

const onPath = () =>
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find((file) => existsSync(file) && spawnSync(file, ["--version"]).status === 0);
