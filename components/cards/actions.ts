import { requiredContext } from "../ui/required-context.ts";

export interface CardActions {
  /** Calls a tool through the gate, with no model in between. */
  press(tool: string, input: Record<string, unknown>): void;
  /** Starts a message for the user to finish. */
  suggest(text: string): void;
}

export const [CardActionsContext, useCardActions] = requiredContext<CardActions>("A card");
