import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { newUser, runtime } from "#e2e/harness/index.ts";
import { serveMcp } from "#lib/mcp/server.ts";
import { loadTravellerToolset } from "./toolsets.ts";

const shipped = readFileSync(runtime.toolsFile, "utf8");

async function serve(yaml, { caller }) {
  const folder = mkdtempSync(path.join(tmpdir(), "simair-mcp-"));
  writeFileSync(path.join(folder, "tools.yaml"), yaml);
  const toolset = await loadTravellerToolset(path.join(folder, "tools.yaml")).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  return async (method, params = {}) => {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const request = new Request(`${runtime.url}/api/mcp`, { method: "POST", headers });
    const response = await serveMcp({ ...caller, toolset }, request, { jsonrpc: "2.0", id: 1, method, params });
    return JSON.parse(/\{.*\}/.exec(await response.text())[0]).result;
  };
}

test("the manual's new tool takes under 20 lines, and works", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync("docs/mcp.md", "utf8"));
  expect(example.split("\n").length).toBeLessThan(20);
  const user = await newUser({ trips: [{ from: "SFO", to: "SEA", inHours: 10 }] });
  const ask = await serve(shipped + example, user);

  expect((await ask("tools/list")).tools.find(({ name }) => name === "total_spent").inputSchema.properties).toEqual({});
  const [{ paid }] = await user.orders();
  expect((await ask("tools/call", { name: "total_spent" })).structuredContent.rows).toEqual([
    { currency: "USD", cents: paid },
  ]);
});

test("a read-only source lists no write tool", async () => {
  const ask = await serve(shipped.replace("maxRows:", "readOnly: true\nmaxRows:"), await newUser());
  expect(new Set((await ask("tools/list")).tools.map(({ annotations }) => annotations.readOnlyHint))).toEqual(
    new Set([true]),
  );
});
