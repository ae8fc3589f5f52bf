import { expect, test } from "../fixtures/index.ts";
import { tellMainStory } from "./main-story.ts";

test.use({ settings: { SIMAIR_MODEL: "offline" } });

test("search, book and cancel, then try it all as somebody else", async ({ newTraveller, signInAs, ordersOf }) => {
  const [user, other] = [await newTraveller(), await newTraveller()];
  const before = await ordersOf(other);
  const chat = await signInAs(user);
  await expect(chat.page.getByText("Offline model: rule-based")).toBeVisible();

  const [cancelled, kept] = await tellMainStory(chat, user, other);

  expect(await ordersOf(user)).toMatchObject([
    { reference: user.reference, status: "confirmed" },
    { reference: cancelled, status: "cancelled" },
    { reference: kept, status: "confirmed", passengers: [user.name] },
  ]);
  expect(await ordersOf(other)).toEqual(before);
});
