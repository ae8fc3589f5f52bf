import type { Memory } from "./memory.ts";
import type { Message } from "./message.ts";

export interface Reply {
  text: string;
  calls?: { tool: string; input: object }[];
}

/** Answers one kind of request. It is asked again after each call, with that call's result in `memory.calls`. */
export type Skill = (memory: Memory, latest: Message) => Reply;

export const say = (text: string): Reply => ({ text });

export const call = (tool: string, input: object, text = ""): Reply => ({ text, calls: [{ tool, input }] });
