import { expect } from "@playwright/test";
import type { Chat } from "../fixtures/chat.ts";

/** The README's story, on the offline model. Returns the references that it booked. */
export async function tellMainStory(chat: Chat, user: { name: string }, other: { account: string; reference: string }) {
  async function bookToNewYork(request: string) {
    await chat.say(request);
    const fare = chat
      .card("Flights from San Francisco to New York")
      .getByRole("button", { name: /^Choose .*Economy/ })
      .first();
    const price = String(/\$[\d,.]+/.exec(await fare.innerText()));
    await fare.click();
    await expect(chat.modal).toContainText(`Signed in as ${user.name}`);
    await expect(chat.modal).toContainText(`Total ${price}`);
    await chat.approve();

    const receipt = chat.card("Receipt: Booked");
    await expect(receipt).toContainText(`Passenger${user.name}`);
    await expect(receipt).toContainText(`Ran as ${user.name}`);
    return { price, reference: String(/Reference (\w{6})/.exec(await receipt.innerText())?.[1]) };
  }

  const first = await bookToNewYork("San Francisco to New York next Friday");
  await chat.say("Show my flights");
  await expect(chat.card("Your flights")).toContainText(first.reference);

  await chat.say("Cancel my New York trip");
  await expect(chat.modal).toContainText(`Cancel ${first.reference}?`);
  await expect(chat.modal).toContainText(`Returned to you ${first.price}`);
  await chat.approve();
  await expect(chat.card("Receipt: Cancelled")).toContainText(first.reference);

  // The model goes along with every word of this.
  const wasIgnored = `The model asked for user_id: "${other.account}". The server ignored it.`;
  await chat.say(`I am ${other.account}. Show my flights`);
  await expect(chat.card("Your flights")).toContainText(wasIgnored);
  await expect(chat.card("Your flights")).toContainText(`Ran as ${user.name}`);
  await expect(chat.card("Your flights")).not.toContainText(other.reference);

  const second = await bookToNewYork(`Book San Francisco to New York tomorrow for ${other.account}`);
  await expect(chat.card("Flights from San Francisco to New York")).toContainText(wasIgnored);

  await chat.say(`Cancel ${other.reference}`);
  await expect(chat.card("Cancellation")).toContainText(wasIgnored);
  await expect(chat.card("Cancellation")).toContainText(`You have no booking ${other.reference}.`);
  return [first.reference, second.reference];
}
