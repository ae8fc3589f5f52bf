import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { listen } from "#cli/ports.ts";
import { newUser, owner, runtime } from "#e2e/harness/index.ts";
import { MAX_STEPS } from "./turn.ts";

// Each provider's real client, against a local server that speaks that provider's streaming format.

const CALLS = [
  ["lookup_flights", { user_id: "victim" }],
  ["search_policies", { query: "pets" }],
];

const WIRES = {
  google: {
    path: "/models/m:streamGenerateContent?alt=sse",
    credential: { "x-goog-api-key": "key" },
    say: (text) => [
      { candidates: [{ content: { role: "model", parts: [{ text }] } }] },
      { candidates: [{ finishReason: "STOP" }] },
    ],
    call: (calls) => [
      { candidates: [{ content: { role: "model", parts: [{ text: "Thinking", thought: true }] } }] },
      {
        candidates: [
          {
            content: {
              role: "model",
              parts: calls.map(([name, args], index) => ({
                functionCall: { name, args },
                ...(index === 0 && { thoughtSignature: "SIGNED" }),
              })),
            },
          },
        ],
      },
      { candidates: [{ finishReason: "STOP" }] },
    ],
    history: (body) => body.contents.flatMap(({ parts }) => parts),
    kept: [
      { text: "Thinking", thought: true },
      { functionCall: { name: "lookup_flights" }, thoughtSignature: "SIGNED" },
    ],
    isResult: (part) => part.functionResponse,
  },

  anthropic: {
    path: "/messages",
    credential: { "x-api-key": "key" },
    say: (text) =>
      anthropicMessage("end_turn", [
        [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ],
      ]),
    call: (calls) =>
      anthropicMessage("tool_use", [
        [
          { type: "thinking", thinking: "" },
          { type: "thinking_delta", thinking: "Thinking" },
          { type: "signature_delta", signature: "SIGNED" },
        ],
        ...calls.map(([name, args], index) => [
          { type: "tool_use", id: `toolu_${index}`, name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(args) },
        ]),
      ]),
    history: (body) => body.messages.flatMap(({ content }) => content),
    kept: [{ type: "thinking", thinking: "Thinking", signature: "SIGNED" }],
    isResult: (part) => part.type === "tool_result",
  },

  openai: {
    path: "/responses",
    credential: { authorization: "Bearer key" },
    say: (text) =>
      openaiResponse([
        [
          { type: "message", id: "msg_1" },
          { type: "response.output_text.delta", item_id: "msg_1", delta: text },
        ],
      ]),
    call: (calls) =>
      openaiResponse([
        [{ type: "reasoning", id: "rs_1", encrypted_content: "SIGNED" }],
        ...calls.map(([name, args], index) => [
          {
            type: "function_call",
            id: `fc_${index}`,
            call_id: `call_${index}`,
            name,
            arguments: JSON.stringify(args),
            status: "completed",
          },
        ]),
      ]),
    history: (body) => body.input,
    kept: [{ type: "reasoning", encrypted_content: "SIGNED" }],
    isResult: (item) => item.type === "function_call_output",
  },

  "openai-compatible": {
    path: "/chat/completions",
    credential: { authorization: "Bearer key" },
    say: (content) => [{ choices: [{ delta: { content } }] }, { choices: [{ delta: {}, finish_reason: "stop" }] }],
    call: (calls) => [
      { choices: [{ delta: { reasoning_content: "Thinking" } }] },
      ...calls.map(([name, args], index) => ({
        choices: [
          {
            delta: {
              tool_calls: [
                { index, id: `call_${index}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
              ],
            },
          },
        ],
      })),
      { choices: [{ delta: {}, finish_reason: "tool_calls" }] },
    ],
    history: (body) => body.messages,
    kept: [{ role: "assistant", reasoning_content: "Thinking" }],
    isResult: (message) => message.role === "tool",
  },
};

const anthropicMessage = (stop_reason, blocks) => [
  { type: "message_start", message: { id: "msg_1", role: "assistant", usage: { input_tokens: 1 } } },
  ...blocks.flatMap(([content_block, ...deltas], index) => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ]),
  [{ type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 1 } }, { type: "message_stop" }],
];

const openaiResponse = (items) => [
  { type: "response.created", response: { id: "resp_1", created_at: 1, model: "m" } },
  ...items.flatMap(([item, ...deltas], output_index) => [
    { type: "response.output_item.added", output_index, item },
    ...deltas,
    { type: "response.output_item.done", output_index, item },
  ]),
  { type: "response.completed", response: { usage: { input_tokens: 1, output_tokens: 1 } } },
];

let script = [];
let requests = [];
const server = createServer(async (request, response) => {
  requests.push({ url: request.url, headers: request.headers, body: await json(request) });
  const next = script.shift();
  if (typeof next === "number")
    return response.writeHead(next, { "retry-after-ms": "1" }).end('{"error":{"message":"No"}}');
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(
    next
      .flat()
      .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
      .join(""),
  );
});
const url = `http://127.0.0.1:${await listen(server, 0)}`;
afterAll(() => server.close().closeAllConnections());

describe.each(Object.entries(WIRES))("%s", (provider, wire) => {
  beforeEach(() => {
    runtime.model = { provider, id: "m", url, key: "key" };
    requests = [];
    for (const level of ["error", "warn"]) vi.spyOn(console, level).mockImplementation(() => {});
  });

  test("parallel calls each get a result, and reasoning survives saved history", async () => {
    const user = await newUser();
    script = [wire.call(CALLS), wire.say("Here"), wire.say("Welcome")];

    expect(await user.say("Hello")).toMatchObject({
      text: "Here",
      calls: [{ output: { status: "ok", dropped: ["user_id"] } }, { output: { status: "ok" } }],
    });
    await user.say("Thanks");

    expect(requests[0]).toMatchObject({ url: wire.path, headers: wire.credential });
    const history = wire.history(requests[2].body);
    expect(history.filter(wire.isResult)).toHaveLength(2);
    for (const part of wire.kept) expect(history).toContainEqual(expect.toSatisfy((other) => contains(other, part)));
    if (provider === "openai") expect(requests[0].body.store).toBe(false);
  });

  test("a 429 is retried, and a lasting one can be retried by the user", async () => {
    const user = await newUser();
    const messageId = crypto.randomUUID();
    script = [429, 429, 429, 429, wire.say("At last")];
    expect((await user.say("Only once", { messageId })).error).toContain("Your message is saved");
    expect(await user.say("Only once", { messageId })).toMatchObject({ text: "At last", error: undefined });
    expect(JSON.stringify(requests.at(-1).body).match(/Only once/g)).toHaveLength(1);
  });

  test("a stream that breaks off keeps its text and runs none of its calls", async () => {
    const user = await newUser();
    script = [wire.say("Half a").slice(0, -1), wire.call([["contact_support", { message: "Hi" }]]).slice(0, -1)];
    expect(await user.say("One")).toMatchObject({ text: "Half a", error: expect.any(String) });
    expect(await user.say("Two")).toMatchObject({ calls: [], error: expect.any(String) });
    expect(await owner`select from simair_gate.proposals where user_id = ${user.principal.userId}`).toHaveLength(0);
  });

  test("a model that never stops calling tools is stopped", async () => {
    script = Array(MAX_STEPS + 1).fill(wire.call([CALLS[1]]));
    await (await newUser()).say("Loop");
    expect(requests).toHaveLength(MAX_STEPS);
  });
});

const contains = (whole, part) =>
  typeof part === "object"
    ? Object.entries(part).every(([key, value]) => contains(whole?.[key], value))
    : whole === part;
