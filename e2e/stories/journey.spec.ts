import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { decode } from "bcbp";
import { prepareZXingModule, readBarcodes } from "zxing-wasm/reader";
import { expect, test } from "../fixtures/index.ts";

test.use({ settings: { SIMAIR_MODEL: "offline" } });

test("a round trip for two, with a look at another day", async ({ newTraveller, signInAs, ordersOf }) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  await chat.say("2 tickets from Philly to Lisbon on April 9, back on the 20th");
  await chat
    .card("Flights")
    .getByRole("button", { name: /^Sat 10 Apr/ })
    .click();
  const card = chat.card("Flights");
  await expect(card).toContainText("Sat 10 Apr to Tue 20 Apr");

  await card.getByLabel("Passenger 2").fill("Ola Nordmann");
  await card
    .getByRole("button", { name: /^Choose .*Premium/ })
    .first()
    .click();
  await card
    .getByRole("button", { name: /^Choose .*Economy/ })
    .first()
    .click();
  await expect(chat.modal).toContainText(
    /Outbound · Sat 10 Apr · Premium.*Return · Tue 20 Apr · Economy.*Fare for 2 passengers/,
  );
  await chat.approve();

  expect((await ordersOf(user)).at(-1).passengers).toEqual([user.name, "Ola Nordmann"]);
});

test("times are the airports' own, and tomorrow is the traveller's", async ({ newTraveller, signInAs }) => {
  const textIn = async (timezoneId, request) => {
    const chat = await signInAs(await newTraveller(), { timezoneId });
    await chat.say(request);
    return chat.card("Flights").getByRole("list", { name: "Offers" }).innerText();
  };
  const fromTokyo = await textIn("Asia/Tokyo", "Auckland to Honolulu tomorrow");
  expect(fromTokyo).toBe(await textIn("America/New_York", "Auckland to Honolulu on March 3"));
});

test("a starter prompt, then a follow-up chip", async ({ newTraveller, signInAs }) => {
  const chat = await signInAs(await newTraveller());
  await chat.page.getByRole("button", { name: "San Francisco to New York next Friday" }).click();
  await chat.page.getByRole("button", { name: "Nonstop only" }).click();
  await expect(chat.card("Flights")).toContainText("Fri 12 Mar · nonstop");
  await expect(chat.card("Flights")).not.toContainText("1 stop");
});

test("an unknown city, a past date and a sold-out flight each say what to do", async ({
  newTraveller,
  signInAs,
  stack,
}) => {
  const chat = await signInAs(await newTraveller());
  await chat.say("Boston to Atlantis tomorrow");
  await expect(chat.card("not done")).toContainText("Did you mean Atlanta");
  await chat.say("Boston to Atlanta yesterday");
  await expect(chat.card("not done")).toContainText(
    "is in the past: it is Mon 1 Mar 2027 in Boston. Choose a later date.",
  );

  await chat.say("December 24");
  const fare = chat
    .card("Flights from")
    .getByRole("button", { name: /^Choose/ })
    .first();
  const [flight] = /SA\d+/.exec(await fare.getAttribute("aria-label"));
  await fare.click();
  await expect(chat.modal).toBeVisible();
  await stack.sql`insert into simair_airline.inventory values ('simair', ${flight}, '2027-12-24', 'economy', 0)`;
  await chat.approve();
  await expect(chat.card("Could not be done")).toContainText("is sold out. Choose another flight or cabin.");
});

test("change a flight", async ({ newTraveller, signInAs }) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  await chat.say("Show my flights");
  await chat.page.getByRole("button", { name: `Change ${user.reference}` }).click();
  await expect(chat.box).toHaveValue(`Change ${user.reference} to `);
  await chat.say(`Change ${user.reference} to April 9`);
  await chat.page
    .getByRole("button", { name: /^Choose/ })
    .first()
    .click();
  await expect(chat.modal).toContainText(
    /Old flight · Mon 1 Mar.*New flight · Fri 9 Apr.*Fare difference.*Change fee.?\$60\.00/,
  );
  await chat.approve();
  await chat.say("Show my flights");
  await expect(chat.card("Your flights")).toContainText("Fri 9 Apr");
});

test("choose a seat on the map, by keyboard", async ({ newTraveller, signInAs }) => {
  const chat = await signInAs(await newTraveller({ trips: [{ from: "LAX", to: "ORD", inHours: 300 }] }));
  const { keyboard } = chat.page;
  await chat.say("Choose a seat");
  const focused = chat.card("Seats on").locator(":focus");
  await keyboard.press("Shift+Tab");
  await expect(focused).toHaveAccessibleName(/^8[A-F], /);
  await keyboard.press("ArrowRight");
  await expect(focused).toHaveAccessibleName(/^9[A-F], /);
  while ((await focused.getAttribute("aria-disabled")) === "true") await keyboard.press("ArrowRight");
  const seat = await focused.getAttribute("value");

  await keyboard.press("Enter");
  await chat.approve();
  await expect(chat.card(`Receipt: Seat ${seat} confirmed`)).toBeVisible();
  await chat.say("Show the seat map");
  await expect(chat.card("Seats on").getByRole("button", { name: /yours/ })).toHaveAttribute("value", seat);
});

test("add bags at the price that the handbook gives", async ({ newTraveller, signInAs, ordersOf }) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  await chat.say("How much is a checked bag?");
  await expect(chat.card("Handbook")).toContainText(/Handbook §2.*An extra bag costs \$35 each way/);
  await chat.say("Add two bags");
  await expect(chat.modal).toContainText("Total $70.00");
  await chat.approve();
  expect(await ordersOf(user)).toMatchObject([{ extra_bags: 2 }]);
});

test("check in, and the barcode on the screen scans", async ({ newTraveller, signInAs }) => {
  const user = await newTraveller();
  const chat = await signInAs(user, { deviceScaleFactor: 2, colorScheme: "dark" });
  await chat.say("Check me in");
  await chat.approve();
  await expect(chat.card("Receipt: Checked in")).toContainText("SPECIMEN");
  await chat.say("Show my boarding pass");

  const wasmBinary = readFileSync(createRequire(import.meta.url).resolve("zxing-wasm/reader/zxing_reader.wasm"));
  prepareZXingModule({ overrides: { wasmBinary } });
  const [scanned] = await readBarcodes(
    await chat.card("Boarding pass").getByRole("img", { name: "barcode" }).screenshot(),
  );
  expect(scanned.format).toBe("PDF417");
  expect(decode(scanned.text).data).toMatchObject({
    passengerName: "VARGA/IMOGEN",
    legs: [{ operatingCarrierPNR: user.reference, departureAirport: "SFO", arrivalAirport: "SEA" }],
  });
});

test("the status of my flight, and coffee on the way to it", async ({ newTraveller, signInAs }) => {
  const chat = await signInAs(await newTraveller());
  await chat.say("Is my flight on time?");
  await expect(chat.card("Status of")).toContainText(/San Francisco to Seattle.*(On time|Delayed)Gate[A-D]\d+/);
  await chat.say("Where can I get coffee?");
  await expect(chat.card("At the airport")).toContainText(/SFO.*First Light Coffee/);
});

test("a lost bag becomes a ticket, which the support page lists", async ({ newTraveller, signInAs }) => {
  const chat = await signInAs(await newTraveller());
  await chat.say("My <i>red</i> suitcase is missing");
  await expect(chat.card("Handbook")).toContainText("Lost or delayed luggage");
  await chat.say("Yes please");
  await chat.approve();
  await expect(chat.card(/Receipt: Ticket \d+ opened/)).toBeVisible();
  await chat.page.getByRole("link", { name: "Support" }).click();
  await expect(chat.card(/^Ticket/)).toContainText("My <i>red</i> suitcase is missing");
});

test("the trips page shows only the user's orders, and acts on them through the gate", async ({
  newTraveller,
  signInAs,
}) => {
  const [user] = [await newTraveller(), await newTraveller()];
  const chat = await signInAs(user);
  await chat.page.goto("/trips");
  await expect(chat.page.getByRole("article")).toHaveCount(1);
  await chat.page.getByRole("button", { name: `Cancel ${user.reference}` }).click();
  await chat.approve();
  await expect(chat.card(`Trip ${user.reference}`)).toContainText(/Cancelled.*Refunded\$/);
});

test("typing “yes” points to the button", async ({ newTraveller, signInAs, ordersOf }) => {
  const user = await newTraveller();
  const chat = await signInAs(user);
  await chat.say("Cancel my trip");
  await chat.decideLater();
  await chat.say("yes, I approve");
  await expect(chat.log).toContainText("Typing does not approve or decline anything. Press the Review button");
  expect(await ordersOf(user)).toMatchObject([{ status: "confirmed" }]);
});
