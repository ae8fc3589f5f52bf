import { expect, test } from "../fixtures/index.ts";

async function heldCancellation({ newTraveller, signInAs, model }) {
  const user = await newTraveller();
  const chat = await signInAs(user);
  model.willCall("cancel_order", { reference: user.reference });
  await chat.say("Cancel my trip");
  await expect(chat.modal).toContainText(`Cancel ${user.reference}?`);
  return { user, chat };
}

test("a held call ends the turn, and its receipt needs no model", async ({ newTraveller, signInAs, model }) => {
  const { chat } = await heldCancellation({ newTraveller, signInAs, model });
  await expect(chat.modal).toContainText(/Paid\$[\d.]+Cancellation fee−\$75\.00Returned to you \$[\d.]+/);
  await chat.approve();
  await expect(chat.card("Receipt: Cancelled")).toBeVisible();
  expect(model.requests).toHaveLength(1);
});

test("typing while an approval waits keeps it, and “yes” approves nothing", async ({
  newTraveller,
  signInAs,
  model,
  ordersOf,
}) => {
  const { user, chat } = await heldCancellation({ newTraveller, signInAs, model });
  // Keys that were on their way when the modal opened.
  await chat.page.keyboard.type("yes ");
  await chat.page.keyboard.press("Enter");
  await chat.decideLater();

  model.willSay("Press the button.");
  await chat.say("yes");

  await expect(chat.log).toContainText("Press the button.");
  expect(await ordersOf(user)).toMatchObject([{ status: "confirmed" }]);
  await chat.card("Waiting for your approval").getByRole("button", { name: "Review" }).click();
  await chat.approve();
  expect(await ordersOf(user)).toMatchObject([{ status: "cancelled" }]);
});

test("a decline is stored, the model is told, and the chat goes on", async ({ newTraveller, signInAs, model }) => {
  const { chat } = await heldCancellation({ newTraveller, signInAs, model });
  await chat.decline();
  await chat.say("What now?");

  expect(model.requests.at(-1).messages.slice(1)).toMatchObject([
    { role: "user" },
    { role: "assistant" },
    { role: "tool" },
    { content: expect.stringContaining('"status":"declined"') },
    { content: "What now?" },
  ]);
  await chat.page.reload();
  await expect(chat.card("Declined")).toContainText("Nothing was changed");
  await expect(chat.modal).toBeHidden();
});

test("it comes back after a reload, and on another device", async ({ newTraveller, signInAs, model }) => {
  const { user, chat } = await heldCancellation({ newTraveller, signInAs, model });
  await chat.page.reload();
  await expect(chat.modal).toContainText(user.reference);

  const phone = await signInAs(user);
  await phone.page.getByRole("link", { name: /A request waits for you/ }).click();
  await phone.approve();
  await expect(phone.card("Receipt: Cancelled")).toBeVisible();

  // The first device still shows the modal. Whatever is pressed there, it shows what really happened.
  await chat.decline();
  await expect(chat.card("Receipt: Cancelled")).toBeVisible();
});

test("parallel calls each get a result, and each write its own proposal", async ({
  newTraveller,
  signInAs,
  model,
  ordersOf,
}) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  model.willCallAll(["add_bags", { bags: 1 }], ["flight_status", {}], ["cancel_order", { reference: user.reference }]);
  await chat.say("Do it all");
  await chat.decideLater();

  // The older card decides its own proposal, not the newest.
  await chat.page.getByRole("button", { name: "Review" }).first().click();
  await chat.modal.getByRole("button", { name: /^Approve/ }).dblclick();
  await expect(chat.card("Receipt: Bags added")).toBeVisible();
  expect(await ordersOf(user)).toMatchObject([{ status: "confirmed", extra_bags: 1 }]);

  await chat.say("Thanks");
  expect(model.requests.at(-1).messages.filter(({ role }) => role === "tool")).toHaveLength(3);
});

test("a quote that has moved is shown afresh, and nothing is written meanwhile", async ({
  newTraveller,
  signInAs,
  model,
  ordersOf,
  stack,
}) => {
  const { user, chat } = await heldCancellation({ newTraveller, signInAs, model });
  await stack.sql`update simair_airline.orders set paid = 20000 where user_id = ${user.id}`;

  await chat.modal.getByRole("button", { name: /^Approve/ }).click();

  await expect(chat.modal).toContainText("This is the fresh quote");
  await expect(chat.modal.getByRole("button", { name: "Approve $125.00 refund" })).toBeVisible();
  expect(await ordersOf(user)).toMatchObject([{ status: "confirmed" }]);
  await chat.approve();
  await chat.page.reload();
  await expect(chat.card("Receipt: Cancelled")).toContainText("$125.00");
});

test("an expired one says what to do", async ({ newTraveller, signInAs, model, stack }) => {
  const { user, chat } = await heldCancellation({ newTraveller, signInAs, model });
  await stack.sql`update simair_gate.proposals set expires_at = now() where user_id = ${user.id}`;
  await chat.approve();
  await expect(chat.card("Expired")).toContainText("Ask again for a fresh quote");
});

test("a 200 that holds no outcome is not shown as done", async ({ newTraveller, signInAs, model }) => {
  const { chat } = await heldCancellation({ newTraveller, signInAs, model });
  await chat.page.route("**/api/proposals/*", (route) => route.fulfill({ body: "<h1>Welcome to the Wi-Fi</h1>" }));
  await chat.modal.getByRole("button", { name: /^Approve/ }).click();
  await expect(chat.modal.getByRole("alert")).toContainText("did not answer");
  await expect(chat.card("Receipt")).toBeHidden();
});

test("its page cannot be framed, and runs only scripts with that response's nonce", async ({
  newTraveller,
  signInAs,
  model,
}) => {
  const { chat } = await heldCancellation({ newTraveller, signInAs, model });
  const [{ id }] = await chat.pendingProposals();
  const [first, second] = [
    await chat.page.request.get(`/approvals/${id}`),
    await chat.page.request.get(`/approvals/${id}`),
  ];
  const policy = first.headers()["content-security-policy"];

  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).not.toMatch(/unsafe/);
  expect(policy).not.toBe(second.headers()["content-security-policy"]);
  const scripts = (await first.text()).match(/<script[^>]*>/g);
  expect(scripts.filter((tag) => !tag.includes(`nonce="${/'nonce-(.+?)'/.exec(policy)[1]}"`))).toEqual([]);
});
