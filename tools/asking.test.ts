import { expect, test } from "vitest";
import { readHandbook } from "#cli/database/handbook.ts";
import { NOW, newUser, owner } from "#e2e/harness/index.ts";

const user = await newUser({ trips: [{ from: "JFK", to: "LAX", inHours: 500 }] });

test.each([
  ["What are the rules for carry on luggage on my flight?", "Carry-on bags"],
  ["how much is a checked bag", "Checked bag allowance and fees"],
  ["my suitcase is missing", "Lost or delayed luggage"],
  ["can I bring my dog", "Pets: dogs and cats"],
  ["when does check-in open?", "Check-in"],
  ["what is the cancellation fee", "Cancellations and refunds"],
  ["power bank", "Batteries and electronics"],
  ["flying while pregnant", "Pregnancy"],
])("“%s” is answered from “%s”, with its source", async (query, title) => {
  expect((await user.call("search_policies", { query })).articles[0]).toMatchObject({
    title,
    source: expect.stringMatching(/^Handbook §\d+$/),
  });
});

test.each(["the of and", "'):* & | ! \\", "xylophone", "it's a\\b'q http://x.example/a'b"])(
  "“%s” finds nothing, and says so",
  async (query) => {
    expect(await user.call("search_policies", { query })).toMatchObject({
      articles: [],
      message: expect.stringContaining("nothing"),
    });
    expect(await user.call("find_amenities", { query })).toMatchObject({
      amenities: [],
      message: expect.stringContaining("Nothing"),
    });
  },
);

test("the handbook has thirty articles or more, and quotes the fees that are charged", async () => {
  const handbook = readHandbook();
  expect(handbook.length).toBeGreaterThanOrEqual(30);
  expect(handbook.filter(({ body }) => /[{}]/.test(body))).toEqual([]);
  const said = async (query) => (await user.call("search_policies", { query })).articles[0].body;
  const charged = async (tool, input) =>
    `$${Math.abs((await user.quote(tool, input)).summary.bill.lines.at(-1).amount) / 100}`;
  const [{ id: offer }] = await user.offers("JFK", "LAX", "2027-09-01");
  const { reference } = user;

  expect(await said("extra bag fee")).toContain(`costs ${await charged("add_bags")} each way`);
  expect(await said("cancellation fee")).toContain(`${await charged("cancel_order", { reference })} in Economy`);
  expect(await said("change fee")).toContain(`${await charged("change_flight", { reference, offer })} in Economy`);
});

test("amenities are found by what people want, at the named airport or the next departure", async () => {
  expect(await user.call("find_amenities", { query: "somewhere to shower" })).toMatchObject({
    airport: "JFK",
    amenities: { length: 2 },
  });
  expect(await user.call("find_amenities", { airport: "Heathrow", query: "coffee" })).toMatchObject({
    airport: "LHR",
    amenities: [{ category: "Café" }],
  });
});

test("a support ticket exists only once it is approved", async () => {
  const tickets = () =>
    owner`select message, reference, opened_at from simair_airline.tickets where user_id = ${user.principal.userId}`;
  const { id } = await user.quote("contact_support", { message: "My bag is lost", reference: user.reference });
  expect(await tickets()).toEqual([]);
  await user.decide(id);
  const [ticket] = await tickets();
  expect({ ...ticket, opened_at: new Date(ticket.opened_at) }).toEqual({
    message: "My bag is lost",
    reference: user.reference,
    opened_at: NOW,
  });
});
