import { expect, test } from "vitest";
import { readSettings } from "./settings.ts";
import { webEnvironment } from "./web/process.ts";

const oidc = { OIDC_ISSUER: "https://id.example", OIDC_CLIENT_ID: "id", OIDC_CLIENT_SECRET: "secret" };
const database = { DATABASE_URL: "postgres://owner:hunter2@db.example/air" };

test.each([
  [{}, true],
  [{ PORT: "", DATABASE_URL: " " }, true],
  [oidc, false],
  [database, false],
  [{ ...oidc, SIMAIR_DEMO: "1" }, true],
])("with %j the demo is %s", (env, demo) => expect(readSettings(env).demo).toBe(demo));

test("a key lying in the environment selects nothing", () => {
  expect(readSettings({ OPENAI_API_KEY: "sk" }).model).toEqual({ provider: "offline" });
});

test("a model's id can hold a colon", () => {
  expect(
    readSettings({ SIMAIR_MODEL: "openai-compatible:qwen3:4b", SIMAIR_MODEL_URL: "http://localhost/v1" }).model.id,
  ).toBe("qwen3:4b");
});

test.each([
  [{ PORT: "http" }, /^PORT is not valid: use a number/],
  [{ SIMAIR_NOW: "tomorrow" }, /^SIMAIR_NOW .*ISO instant/],
  [{ SIMAIR_MODEL: "gpt" }, /^SIMAIR_MODEL .*use offline/],
  [{ SIMAIR_MODEL: "anthropic:x" }, /Set ANTHROPIC_API_KEY/],
  [{ SIMAIR_MODEL: "openai-compatible:x" }, /Set SIMAIR_MODEL_URL/],
  [
    { DATABASE_URL: "mysql://owner:hunter2@db/air" },
    /^DATABASE_URL is not valid: use postgres:\/\/user:password@host:port\/database.$/,
  ],
  [{ OIDC_ISSUER: "https://id.example" }, /Set OIDC_CLIENT_ID and OIDC_CLIENT_SECRET/],
  [{ ...oidc, OIDC_ISSUER: "http://id.example" }, /https/],
  [{ SIMAIR_URL: "https://air.example" }, /no passwords.*Unset SIMAIR_URL/],
  [{ ...oidc, SIMAIR_DEMO: "1", SIMAIR_HOST: "0.0.0.0" }, /no passwords.*Unset SIMAIR_HOST/],
])("%j is refused with its cure", (env, cure) => expect(() => readSettings(env)).toThrow(cure));

test("the web process is not given the owner's login", () => {
  const env = webEnvironment(
    { ...database, PGPASSWORD: "hunter2", SIMAIR_SECRET: "hunter2" },
    "http://localhost",
    false,
  );
  expect(JSON.stringify(env)).not.toContain("hunter2");
  expect(env.DATABASE_URL).toBe("");
});

test.each([
  [{}, undefined],
  [{ OTEL_SERVICE_NAME: "x" }, undefined],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "http://localhost:4318" }, "http/protobuf"],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "http://localhost:4318", OTEL_SDK_DISABLED: "true" }, undefined],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "http://localhost:4318", OTEL_TRACES_EXPORTER: "none" }, undefined],
])("with %j spans go by %s", (env, protocol) => expect(readSettings(env).spanProtocol).toBe(protocol));
