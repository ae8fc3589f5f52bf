import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { runtime } from "#e2e/harness/index.ts";
import { verifyBearer } from "./bearer.ts";
import { userIdOf } from "./identity.ts";

async function newKey(kid) {
  const { publicKey, privateKey } = await generateKeyPair("RS256");
  return { kid, privateKey, jwk: { ...(await exportJWK(publicKey)), kid } };
}

const key = await newKey("first");
let published = [key];
const server = createServer((request, response) =>
  response.end(
    JSON.stringify(
      request.url === "/keys" ? { keys: published.map(({ jwk }) => jwk) } : { jwks_uri: `${issuer}/keys` },
    ),
  ),
);
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const issuer = `http://127.0.0.1:${server.address().port}`;
runtime.providers.push({
  id: "oidc",
  demo: false,
  issuer,
  tenantClaim: "airline",
  roleClaim: "groups",
  staffRole: "staff",
});
afterAll(() => server.close());
afterEach(() => vi.useRealTimers());

const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const claims = (changes = {}) => ({
  iss: issuer,
  sub: "someone",
  aud: `${runtime.url}/api/mcp`,
  exp: inSeconds(3600),
  scope: "simair:read simair:write",
  airline: "northwind",
  jti: crypto.randomUUID(),
  ...changes,
});
const signed = (changes = {}, { kid, privateKey } = key, alg = "RS256") =>
  new SignJWT(claims(changes)).setProtectedHeader({ alg, kid }).sign(privateKey);

test("a token's claims become the principal", async () => {
  expect(
    await verifyBearer(await signed({ groups: ["staff"], scope: undefined, scp: ["simair:read", "other"] })),
  ).toMatchObject({
    userId: userIdOf(issuer, "someone"),
    tenantId: "northwind",
    role: "staff",
    channel: "bearer",
    scopes: ["read"],
  });
});

test.each([
  ["not a JWT", () => "opaque", /Invalid JWT/],
  [
    "signed by another key under the same id",
    async () => signed({}, await newKey("first")),
    /signature verification failed/,
  ],
  ["signed by an unpublished key", async () => signed({}, await newKey("other")), /no applicable key/],
  [
    "edited after signing",
    async () =>
      (await signed()).replace(/\..+\./, `.${new UnsecuredJWT(claims({ sub: "other" })).encode().split(".")[1]}.`),
    /signature verification failed/,
  ],
  ["unsigned", () => new UnsecuredJWT(claims()).encode(), /alg.*not allowed/],
  [
    "signed with the public key as an HMAC secret",
    () => signed({}, { kid: "first", privateKey: Buffer.from(key.jwk.n) }, "HS256"),
    /alg.*not allowed/,
  ],
  ["from another issuer", () => signed({ iss: `${issuer}/other` }), /unknown issuer/],
  ["for another audience", () => signed({ aud: "https://other.example/mcp" }), /unexpected aud/],
  ["for no audience", () => signed({ aud: undefined }), /missing required aud/],
  ["expired", () => signed({ exp: inSeconds(-1) }), /exp claim timestamp/],
  ["without an expiry", () => signed({ exp: undefined }), /missing required exp/],
  ["not valid yet", () => signed({ nbf: inSeconds(600) }), /nbf claim timestamp/],
  ["without a subject", () => signed({ sub: undefined }), /missing required sub/],
  ["an ID token", () => signed({ scope: undefined }), /not an access token/],
  ["an ID token with a scope", () => signed({ nonce: "n" }), /not an access token/],
  ["bound to a key", () => signed({ cnf: { jkt: "x" } }), /bound to a key/],
  ["of an unknown airline", () => signed({ airline: "nowhere" }), /no airline/],
  ["of no airline", () => signed({ airline: undefined }), /no airline/],
])("a token that is %s is refused", async (_what, make, why) => {
  await expect(verifyBearer(await make())).rejects.toMatchObject({
    failure: { code: "signed_out", message: expect.stringMatching(why) },
  });
});

test("a token that was accepted stops working when it expires", async () => {
  const token = await signed({ exp: inSeconds(5) });
  await verifyBearer(token);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 6000 });
  await expect(verifyBearer(token)).rejects.toThrow(/exp claim/);
});

test("keys rotate in and out with no restart", async () => {
  await verifyBearer(await signed());
  published = [await newKey("second")];
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 10_000 });
  expect(await verifyBearer(await signed({}, published[0]))).toMatchObject({ tenantId: "northwind" });
  await expect(verifyBearer(await signed())).rejects.toThrow(/no applicable key/);
});
