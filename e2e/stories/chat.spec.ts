import { expect, test } from "../fixtures/index.ts";

test("stop ends the model's request, and keeps the text so far", async ({ newTraveller, signInAs, model }) => {
  const chat = await signInAs(await newTraveller());
  const reply = model.willPause("Once upon a");
  await chat.send("Tell me a story");
  await expect(chat.log).toContainText("Once upon a");

  await chat.page.getByRole("button", { name: "Stop" }).click();

  await reply.closed;
  await expect(chat.log).toContainText("Once upon aStopped.");
  await chat.page.reload();
  await expect(chat.log).toContainText("Once upon aStopped.");
  await chat.say("Go on");
  expect(model.requests.at(-1).messages.at(-2)).toMatchObject({ role: "assistant", content: "Once upon a" });
});

test("a stop that another process stored is heard too", async ({ newTraveller, signInAs, model, stack }) => {
  const chat = await signInAs(await newTraveller());
  const reply = model.willPause("Once upon a");
  await chat.send("Tell me a story");
  await expect(chat.log).toContainText("Once upon a");
  await stack.sql`update simair_chat.chats set stop_requested = true where id = ${chat.id()}`;
  await reply.closed;
  await expect(chat.log).toContainText("Stopped.");
});

test("a reload during a reply picks it up", async ({ newTraveller, signInAs, model }) => {
  const chat = await signInAs(await newTraveller());
  const reply = model.willPause("First half,");
  await chat.send("Take your time");
  await expect(chat.log).toContainText("First half,");

  await chat.page.reload();
  await expect(chat.log).toContainText("First half,");
  await reply.say(" second half.");
  await reply.finish();

  await expect(chat.log).toHaveText("You: Take your timeFirst half, second half.");
  await expect(chat.log).toHaveAttribute("aria-busy", "false");
});

test("a card's button works while the model is still talking, and a message waits its turn", async ({
  newTraveller,
  signInAs,
  model,
}) => {
  const chat = await signInAs(await newTraveller());
  model.willCall("search_flights", { origin: "SFO", destination: "LAX", date: "2027-04-09" });
  const reply = model.willPause("Here they");
  await chat.send("To LA");

  await chat.page
    .getByRole("button", { name: /^Choose/ })
    .first()
    .click();
  await chat.approve();
  await expect(chat.card("Receipt: Booked")).toBeVisible();
  expect((await chat.post("/api/chat", { chatId: chat.id(), text: "From another tab" })).status()).toBe(409);
  await chat.send("And then?");

  model.willSay("Then you fly.");
  await reply.finish();
  await expect(chat.log).toContainText("Then you fly.");
});

for (const [outage, arrange] of [
  ["is down", (model) => [503, 503, 503].map(model.willFail)],
  ["refuses the key", (model) => model.willFail(401)],
  ["breaks off", (model) => model.willPause("Half").breakOff()],
]) {
  test(`when the model ${outage}, the message is kept and can be retried`, async ({
    newTraveller,
    signInAs,
    model,
  }) => {
    const chat = await signInAs(await newTraveller());
    void arrange(model);
    await chat.say("Are you there?");
    await chat.page.reload();
    await expect(chat.log).toContainText("The model did not answer.");

    model.willSay("I am now.");
    await chat.page.getByRole("button", { name: "Retry" }).click();

    await expect(chat.log).toContainText("I am now.");
    await expect(chat.log.getByText("Are you there?")).toHaveCount(1);
    expect(model.requests.at(-1).messages.slice(1)).toEqual([{ role: "user", content: "Are you there?" }]);
  });
}

test("retrying a turn that bought something buys nothing more", async ({ newTraveller, signInAs, model, ordersOf }) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  model.willCall("add_bags", {});
  const sent = chat.page.waitForRequest("**/api/chat");
  await chat.say("Add a bag");
  await chat.approve();

  const retry = await chat.post("/api/chat", (await sent).postDataJSON());

  expect(await retry.text()).toContain('"status":"approved"');
  expect(model.requests).toHaveLength(1);
  expect(await chat.pendingProposals()).toEqual([]);
  expect(await ordersOf(user)).toMatchObject([{ extra_bags: 1 }]);
});

test("a message that cannot be sent goes back in the box", async ({ newTraveller, signInAs }) => {
  const chat = await signInAs(await newTraveller());
  await chat.page.route("**/api/chat", (route) => route.abort());
  await chat.box.fill("Precious words");
  await chat.box.press("Enter");
  await expect(chat.page.getByText("SimAir did not answer.")).toBeVisible();
  await expect(chat.box).toHaveValue("Precious words");
});

test("each chat has a URL and its own draft, and can be deleted", async ({
  newTraveller,
  signInAs,
  model,
  lastTrace,
}) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  const { page } = chat;
  model.willCall("lookup_flights", {});
  await chat.say("<b>First</b> chat");
  const url = page.url();
  await chat.box.fill("Half a thought");

  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.getByRole("heading", { name: "Where to next?" })).toBeVisible();
  await expect(chat.box).toHaveValue("");
  await page.getByRole("link", { name: "<b>First</b> chat" }).click();
  await expect(page).toHaveURL(url);
  await expect(chat.card("Your flights")).toContainText(user.reference);
  await expect(chat.box).toHaveValue("Half a thought");

  await page.getByRole("button", { name: /^Delete chat/ }).click();
  await chat.modal.getByRole("button", { name: "Delete" }).click();
  await expect(page).toHaveURL("/");
  expect((await page.goto(url)).status()).toBe(404);
  expect((await lastTrace(user)).tool).toBe("lookup_flights");
});

test("Enter sends, except with Shift or while composing", async ({ newTraveller, signInAs }) => {
  const chat = await signInAs(await newTraveller());
  await chat.box.fill("東京");
  await chat.box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await chat.box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await chat.box.press("Shift+Enter");
  await expect(chat.box).toHaveValue("東京\n");
  await chat.box.press("Enter");
  await expect(chat.log).toContainText("You: 東京");
});

test("the view follows a reply only while it is at the bottom", async ({ newTraveller, signInAs, model }) => {
  const chat = await signInAs(await newTraveller());
  const lines = (word) => `${"Line\n\n".repeat(40)}${word}\n\n`;
  const reply = model.willPause(lines("Alpha"));
  await chat.send("Talk");
  await expect(chat.log.getByText("Alpha", { exact: true })).toBeInViewport();

  await chat.page.mouse.move(700, 300);
  await chat.page.mouse.wheel(0, -5000);
  await expect(chat.log.getByText("You: Talk")).toBeInViewport();
  await reply.say(lines("Omega"));
  await reply.finish();
  await expect(chat.log).toHaveAttribute("aria-busy", "false");
  await expect(chat.log.getByText("You: Talk")).toBeInViewport();

  await chat.page.getByRole("button", { name: "Latest" }).click();
  await expect(chat.log.getByText("Omega", { exact: true })).toBeInViewport();
});

test("a malformed or oversized request gets a quick answer that names the cause", async ({
  newTraveller,
  signInAs,
  model,
}) => {
  const chat = await signInAs(await newTraveller());
  const chatId = crypto.randomUUID();
  for (const [body, status, cause] of [
    [Buffer.from("{"), 400, "not JSON"],
    [[], 400, "expected object"],
    [{ chatId: "1", text: "Hi" }, 400, "chatId: use a UUID"],
    [{ chatId, text: " " }, 400, "text: type a message"],
    [{ chatId, text: [{ type: "file", url: "/secret" }] }, 400, "text: "],
    [{ chatId, text: "Hi", timeZone: "Mars/Olympus" }, 400, "timeZone"],
    [{ chatId, text: "x".repeat(8001) }, 400, "at most 8000"],
    [{ chatId, text: "x".repeat(3_000_000) }, 413, "64 kB"],
  ]) {
    const answer = await chat.post("/api/chat", body);
    expect([answer.status(), (await answer.json()).error.message]).toEqual([status, expect.stringContaining(cause)]);
  }
  expect((await chat.post("/api/proposals/nonsense", { decision: "approve" })).status()).toBe(404);
  expect((await chat.post(`/api/proposals/${chatId}`, { decision: "yes" })).status()).toBe(400);
  expect(model.requests).toEqual([]);

  model.willSay("Odd \0 \ud800");
  expect(await (await chat.post("/api/chat", { chatId, text: "NUL \0, half \ud83d, שלום" })).text()).toContain(
    '"end":"done"',
  );
});

test("too many turns in a minute are refused, and the text is kept", async ({ newTraveller, signInAs, stack }) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  await stack.sql`insert into simair_chat.turn_counts (tenant_id, user_id, turns) values ('simair', ${user.id}, 59)`;
  await chat.say("The sixtieth");
  await chat.box.fill("One too many");
  await chat.box.press("Enter");
  await expect(chat.page.getByText("You can send 60 messages a minute.")).toBeVisible();
  await expect(chat.box).toHaveValue("One too many");

  await stack.sql`update simair_chat.turn_counts set since = since - interval '1 minute' where user_id = ${user.id}`;
  await chat.say("One too many");
});
