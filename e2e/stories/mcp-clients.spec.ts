import { once } from "node:events";
import { createServer } from "node:http";
import * as v2 from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { listen } from "#cli/ports.ts";
import { expect, test } from "../fixtures/index.ts";

const info = { name: "Stock client", version: "1" };
const modern = (capabilities = {}) =>
  new v2.Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
const CLIENTS = {
  "the v1 client, on a 2025 revision": {
    newClient: () => new Client(info),
    Transport: StreamableHTTPClientTransport,
    answerOf: (query) => query.get("code"),
  },
  "the v2 client, on 2026-07-28": {
    newClient: modern,
    Transport: v2.StreamableHTTPClientTransport,
    answerOf: (query) => query,
  },
};

/** All that a desktop client brings: somewhere to keep things, a browser, and a loopback port. */
async function desktop(page) {
  const server = createServer((_request, response) => response.end("Done"));
  const redirectUrl = `http://127.0.0.1:${await listen(server, 0)}/callback`;
  const answered = once(server, "request").then(([{ url }]) => {
    server.close();
    return new URL(url, redirectUrl).searchParams;
  });
  const authProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: "<b>Stock</b> client",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
    },
    redirectToAuthorization: (url) => page.goto(String(url)),
  };
  const kept = {};
  for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
    authProvider[name] = () => kept[name];
    authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => Object.assign(kept, { [name]: value });
  }
  return { authProvider, answered, kept };
}

for (const [which, { newClient, Transport, answerOf }] of Object.entries(CLIENTS)) {
  test(`${which}, goes from a 401 to a ticket`, async ({ stack, newTraveller, signInAs, ordersOf }) => {
    const user = await newTraveller();
    const chat = await signInAs(user);
    const { page } = chat;
    const { authProvider, answered, kept } = await desktop(page);
    const transport = () => new Transport(new URL("/api/mcp", stack.url), { authProvider });

    const first = transport();
    await expect(newClient().connect(first)).rejects.toThrow(/Unauthorized/);
    await expect(page.getByRole("main")).toContainText(/calls itself <b>Stock<\/b> client.*Propose bookings/s);
    await page.locator(`button[value="${user.account}"]`).click();
    await first.finishAuth(answerOf(await answered));

    const client = newClient();
    await client.connect(transport());
    // From here on, the client checks each result against its tool's output schema.
    await client.listTools();
    const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
    const { offers } = await call("search_flights", { origin: "SFO", destination: "New York", date: "2027-03-12" });
    const book = () => call("book_flight", { offer: offers[0].id });
    const held = await book();
    expect(held).toMatchObject({ status: "held", approvalUrl: `${stack.url}/approvals/${held.proposalId}` });
    expect(await book()).toEqual(held);
    expect(await call("get_proposal", { id: held.proposalId })).toMatchObject({ outcome: "pending" });
    expect(await ordersOf(user)).toHaveLength(1);

    await page.goto(held.approvalUrl);
    await expect(chat.modal).toContainText(user.name);
    await chat.approve();

    // An expired token is refreshed with no browser.
    kept.tokens.access_token = "spent";
    const [, { reference }] = await ordersOf(user);
    expect(await call("get_proposal", { id: held.proposalId })).toMatchObject({ outcome: "approved", reference });
    expect(await book()).toMatchObject({ status: "approved", proposalId: held.proposalId, reference });
    expect(await ordersOf(user)).toHaveLength(2);
    expect(await chat.pendingProposals()).toEqual([]);

    const reads = {
      lookup_flights: {},
      flight_status: {},
      show_seat_map: {},
      find_amenities: {},
      search_policies: { query: "bags" },
    };
    for (const [name, input] of Object.entries(reads))
      expect(await call(name, input), name).toMatchObject({ status: "ok" });
    expect(await call("show_boarding_pass", {})).toMatchObject({ status: "failed", nextStep: expect.any(String) });
    await client.close();
  });
}

test("a user who denies consent gives the client nothing", async ({ stack, page }) => {
  const { authProvider, answered } = await desktop(page);
  const transport = new StreamableHTTPClientTransport(new URL("/api/mcp", stack.url), { authProvider });
  await expect(new Client(info).connect(transport)).rejects.toThrow(/Unauthorized/);
  await page.getByRole("button", { name: "Deny" }).click();
  const query = await answered;
  expect([query.get("error"), query.get("code")]).toEqual(["access_denied", null]);
});

test("a client that can open a page is sent to the modal, and its own yes approves nothing", async ({
  stack,
  newTraveller,
  ordersOf,
}) => {
  const user = await newTraveller();
  const token = await stack.mintToken(user.account, ["simair:read", "simair:write"]);
  const client = modern({ elicitation: { url: {} } });
  const opened = [];
  client.setRequestHandler("elicitation/create", ({ params }) => opened.push(params.url) && { action: "accept" });
  await client.connect(
    new v2.StreamableHTTPClientTransport(new URL("/api/mcp", stack.url), {
      authProvider: { token: async () => token },
    }),
  );

  const { structuredContent } = await client.callTool({
    name: "cancel_order",
    arguments: { reference: user.reference },
  });

  expect(structuredContent).toMatchObject({ status: "held", approvalUrl: opened[0] });
  expect(await ordersOf(user)).toMatchObject([{ status: "confirmed" }]);
  await client.close();
});
