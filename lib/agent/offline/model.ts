import { randomUUID } from "node:crypto";
import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { respond } from "./respond.ts";

function generate(options: LanguageModelV4CallOptions) {
  const { text, calls = [] } = respond(options);
  const toolCalls = calls.map(({ tool, input }) => ({
    type: "tool-call" as const,
    toolCallId: `call_${randomUUID().slice(0, 13)}`,
    toolName: tool,
    input: JSON.stringify(input),
  }));
  const usage = {
    inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
    outputTokens: { total: undefined, text: undefined, reasoning: undefined },
  };
  return {
    text,
    toolCalls,
    usage,
    finishReason: { unified: calls.length ? "tool-calls" : "stop", raw: undefined } as const,
  };
}

/** Rules instead of weights, behind the same interface as any model, and with no more to go on than the prompt. */
export const offlineModel: LanguageModelV4 = {
  specificationVersion: "v4",
  provider: "simair",
  modelId: "offline",
  supportedUrls: {},

  async doGenerate(options) {
    const { text, toolCalls, ...rest } = generate(options);
    return { content: [...(text ? [{ type: "text" as const, text }] : []), ...toolCalls], warnings: [], ...rest };
  },

  async doStream(options) {
    const { text, toolCalls, ...rest } = generate(options);
    const prose: LanguageModelV4StreamPart[] = [
      { type: "text-start", id: "reply" },
      { type: "text-delta", id: "reply", delta: text },
      { type: "text-end", id: "reply" },
    ];
    const parts: LanguageModelV4StreamPart[] = [...(text ? prose : []), ...toolCalls, { type: "finish", ...rest }];
    return {
      stream: new ReadableStream({
        start(controller) {
          for (const part of parts) controller.enqueue(part);
          controller.close();
        },
      }),
    };
  },
};
