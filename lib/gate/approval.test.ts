import { expect, test } from "vitest";
import { NOW, newUser, owner, seatsLeft, setSeatsLeft } from "#e2e/harness/index.ts";
import { decideProposal } from "./approval.ts";
import { MAX_PENDING_PROPOSALS } from "./proposals.ts";
import { toolsetOf } from "./tool.ts";

const fifty = (work) => Promise.all(Array.from({ length: 50 }, work));

async function userWithOffer(date) {
  const user = await newUser();
  const [{ id: offer }] = await user.offers("ATL", "DFW", date, { nonstop: true });
  return { user, offer };
}

test("fifty simultaneous approvals of one proposal make one order", async () => {
  const { user, offer } = await userWithOffer("2027-05-03");
  await setSeatsLeft(offer, 60);
  const { id } = await user.quote("book_flight", { offer });

  const results = await fifty(() => user.decide(id));

  const orders = await user.orders();
  expect(orders).toHaveLength(1);
  expect(results.map(({ receipt }) => receipt.reference)).toEqual(Array(50).fill(orders[0].reference));
  expect(await seatsLeft(offer)).toBe(59);
  expect(
    await owner`select from simair_audit.records where user_id = ${user.principal.userId} and kind = 'decision'`,
  ).toHaveLength(1);
});

test("fifty travellers racing for the last seat make one sale", async () => {
  const { offer } = await userWithOffer("2027-05-04");
  await setSeatsLeft(offer, 1);
  const racers = await fifty(async () => {
    const user = await newUser();
    return { user, proposal: await user.quote("book_flight", { offer }) };
  });

  const results = await Promise.all(racers.map(({ user, proposal }) => user.decide(proposal.id)));

  expect(results.filter(({ status }) => status === "approved")).toHaveLength(1);
  expect(results.filter(({ failure }) => failure?.code === "unavailable")).toHaveLength(49);
  expect((await Promise.all(racers.map(({ user }) => user.orders()))).flat()).toHaveLength(1);
  expect(await seatsLeft(offer)).toBe(0);
});

test("the same call, fifty times at once, makes one proposal", async () => {
  const { user, offer } = await userWithOffer("2027-05-05");
  expect(new Set(await fifty(async () => (await user.quote("book_flight", { offer })).id)).size).toBe(1);
});

test("approving and declining at once ends one way, and the orders agree", async () => {
  const { user, offer } = await userWithOffer("2027-05-06");
  const { id } = await user.quote("book_flight", { offer });
  const results = await fifty((_, index) => user.decide(id, index % 2 ? "approve" : "decline"));
  expect(new Set(results.map(({ status }) => status)).size).toBe(1);
  expect(await user.orders()).toHaveLength(results[0].status === "approved" ? 1 : 0);
});

test("when the price has moved, nothing is written and a fresh quote is offered", async () => {
  const { user, offer } = await userWithOffer("2027-03-08");
  const first = await user.quote("book_flight", { offer });
  user.setClock(NOW.getTime() + 24 * 3600_000);

  const { proposal, replacements } = await decideProposal(user.caller, first.id, "approve");

  expect(proposal).toMatchObject({ status: "replaced", replacedBy: replacements[0].id });
  expect(await user.orders()).toEqual([]);
  const { total } = replacements[0].summary.bill;
  expect(total).toBeGreaterThan(first.summary.bill.total);
  await user.decide(replacements[0].id);
  expect(await user.orders()).toMatchObject([{ paid: total }]);
});

test("a cancellation quoted before a bag was added refunds only after a fresh look", async () => {
  const user = await newUser({ trips: [{ from: "ATL", to: "MIA", inHours: 200 }] });
  const stale = await user.quote("cancel_order", { reference: user.reference });
  await user.buy("add_bags");
  expect(await user.decide(stale.id)).toMatchObject({ status: "replaced" });
  expect(await user.orders()).toMatchObject([{ status: "confirmed", refunded: 0 }]);
});

test("an expired proposal writes nothing, and the same call then makes a new one", async () => {
  const { user, offer } = await userWithOffer("2027-05-07");
  const { id } = await user.quote("book_flight", { offer });
  await owner`update simair_gate.proposals set expires_at = now() - interval '1 second' where id = ${id}`;
  expect(await user.decide(id)).toMatchObject({ status: "expired" });
  expect(await user.orders()).toEqual([]);
  expect((await user.quote("book_flight", { offer })).id).not.toBe(id);
});

test.each(["bearer", "job"])("the owner's own %s credential cannot approve", async (channel) => {
  const { user, offer } = await userWithOffer("2027-05-08");
  const { id } = await user.quote("book_flight", { offer });
  const attempt = decideProposal({ ...user.caller, principal: { ...user.principal, channel } }, id, "approve");
  await expect(attempt).rejects.toMatchObject({ failure: { code: "forbidden" } });
  expect(await user.orders()).toEqual([]);
});

test("a crash after the write undoes it, and leaves the proposal to be approved again", async () => {
  const { user, offer } = await userWithOffer("2027-05-09");
  const { id } = await user.quote("book_flight", { offer });
  const real = user.caller.toolset.get("book_flight");
  const crashing = {
    ...real,
    commit: (...args) => real.commit(...args).then(() => Promise.reject(new Error("crash"))),
  };

  await expect(decideProposal({ ...user.caller, toolset: toolsetOf([crashing]) }, id, "approve")).rejects.toThrow(
    "crash",
  );

  expect(await user.orders()).toEqual([]);
  expect(await user.decide(id)).toMatchObject({ status: "approved" });
});

test("pending proposals have a limit", async () => {
  const user = await newUser();
  for (let count = 0; count < MAX_PENDING_PROPOSALS; count++)
    await user.quote("contact_support", { message: `${count}` });
  expect(await user.call("contact_support", { message: "one more" })).toMatchObject({ code: "limit_reached" });
});
