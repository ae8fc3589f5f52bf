import { describe, expect, test } from "vitest";
import { newUser, seatsLeft, setSeatsLeft } from "#e2e/harness/index.ts";

const cents = ({ price }) => Number(price.replace(/\D/g, ""));

describe("search_flights", async () => {
  const user = await newUser();
  const search = (more) =>
    user.call("search_flights", { origin: "San Francisco", destination: "NYC", date: "2027-04-09", ...more });

  test.each([
    ["2027-02-28", "too_late"],
    ["2027-03-01", undefined],
    ["2028-01-25", undefined],
    ["2028-01-26", "too_early"],
  ])("sells from today to 330 days out: %s", async (date, code) => {
    expect((await search({ date })).code).toBe(code);
  });

  test("takes today from the origin's calendar, in any year", async () => {
    const later = await newUser();
    later.setClock("2041-01-01T02:00:00Z");
    expect(await later.offers("HNL", "LAX", "2040-12-31")).not.toEqual([]);
    expect(await later.call("search_flights", { origin: "LHR", destination: "CDG", date: "2040-12-31" })).toMatchObject(
      { code: "too_late" },
    );
  });

  test("sorts and filters as asked", async () => {
    const cheapest = await search({ sort: "cheapest" });
    expect(cheapest.offers.map(cents)).toEqual(cheapest.offers.map(cents).toSorted((a, b) => a - b));
    expect(cheapest.offers[0].price).toBe(cheapest.lowest_by_day["2027-04-09"]);
    expect((await search()).offers.map(({ id }) => id)).toContain(cheapest.offers[0].id);

    const earliest = (await search({ sort: "earliest" })).offers.map(({ departs }) => departs);
    expect(earliest).toEqual(earliest.toSorted());
    expect(new Set((await search({ nonstop: true, sort: "cheapest" })).offers.map(({ stops }) => stops))).toEqual(
      new Set([0]),
    );
    expect(
      (await search({ time_of_day: "evening" })).offers.map(({ departs }) => departs.slice(11) >= "17:00"),
    ).toEqual(Array(4).fill(true));
    expect(cents((await search({ cabin: "business", sort: "cheapest" })).offers[0])).toBeGreaterThan(
      2 * cents(cheapest.offers[0]),
    );
  });

  test("prices the days around as a search on each would", async () => {
    for (const [date, lowest] of Object.entries((await search()).lowest_by_day)) {
      expect((await search({ date, sort: "cheapest" })).offers[0].price).toBe(lowest);
    }
  });

  test("says why nothing was found", async () => {
    expect(await search({ max_price: 5 })).toMatchObject({
      status: "ok",
      offers: [],
      message: expect.stringContaining("Try another"),
    });
  });

  test("leaves out a flight without room for the whole party", async () => {
    const [{ id }] = (await search({ date: "2027-04-20", nonstop: true })).offers;
    await setSeatsLeft(id, 2);
    const idsFor = async (passengers) =>
      (await search({ date: "2027-04-20", nonstop: true, passengers })).offers.map((offer) => offer.id);
    expect(await idsFor(2)).toContain(id);
    expect(await idsFor(3)).not.toContain(id);
  });

  test.each([{ passengers: 6 }, { destination: "SFO" }, { return_date: "2027-04-08" }])("refuses %j", async (more) => {
    expect(await search(more)).toMatchObject({ code: "invalid_input" });
  });
});

describe("book_flight", () => {
  test("charges what the search showed, for each passenger and both ways", async () => {
    const user = await newUser();
    const found = await user.call("search_flights", {
      origin: "PDX",
      destination: "NBO",
      date: "2027-06-01",
      return_date: "2027-06-15",
    });
    const [out, back] = [found.offers[0], found.return_offers[0]];
    const companions = ["A One", "B Two", "C Three", "D Four"];
    await user.buy("book_flight", { offer: out.id, return_offer: back.id, companions });

    expect(await user.orders()).toMatchObject([
      { passengers: ["Imogen Varga", ...companions], paid: 5 * (cents(out) + cents(back)) },
    ]);
    expect(await seatsLeft(out.id)).toBe(64 - 5);
    expect((await user.call("lookup_flights")).rows).toMatchObject([
      { departs: out.departs },
      { arrives: out.arrives },
      { departs: back.departs },
      { arrives: back.arrives },
    ]);
    expect(
      (await user.call("lookup_flights", { date: "2027-06-02" })).rows.map(({ departs }) => departs.slice(0, 10)),
    ).not.toContain("2027-06-01");
  });

  test.each([[["A", "B", "C", "D", "E"]], [["imogen varga"]], [["  "]], [["Evil\u202Ename"]]])(
    "refuses the companions %j",
    async (companions) => {
      const user = await newUser();
      const [{ id }] = await user.offers("PDX", "SEA", "2027-06-02");
      expect(await user.call("book_flight", { offer: id, companions })).toMatchObject({ code: "invalid_input" });
    },
  );

  test("never books something else in place of an unknown offer", async () => {
    const [user, rival] = [await newUser(), await newUser({ airline: "northwind" })];
    const [[{ id: theirs }], [{ id: a }], [{ id: b }]] = [
      await rival.offers("ORD", "ATL", "2027-06-03"),
      await user.offers("ORD", "ATL", "2027-06-03", { nonstop: true }),
      await user.offers("LHR", "FRA", "2027-06-03", { nonstop: true }),
    ];
    for (const offer of ["1", "SA99999-03JUN27-Y", a.replace("03JUN", "31JUN"), theirs, `${a.split("-")[0]}-${b}`]) {
      expect(await user.call("book_flight", { offer }), offer).toMatchObject({
        code: "not_found",
        nextStep: expect.stringContaining("Search"),
      });
    }
  });

  test("an offer expires an hour before departure", async () => {
    const user = await newUser();
    const [{ id: offer, departs }] = await user.offers("PHX", "DEN", "2027-06-04");
    const closes = Date.parse(`${departs.replace(" ", "T")}-07:00`) - 3600_000;
    user.setClock(closes);
    const { id } = await user.quote("book_flight", { offer });
    user.setClock(closes + 1);
    expect(await user.call("book_flight", { offer })).toMatchObject({
      code: "expired",
      nextStep: expect.stringContaining("Search again"),
    });
    expect(await user.decide(id)).toMatchObject({ status: "failed", failure: { code: "expired" } });
  });

  test("a sold-out return sells no seat on the way out", async () => {
    const user = await newUser();
    const found = await user.call("search_flights", {
      origin: "MIA",
      destination: "BOS",
      date: "2027-06-05",
      return_date: "2027-06-09",
    });
    const input = { offer: found.offers[0].id, return_offer: found.return_offers[0].id };
    const { id } = await user.quote("book_flight", input);
    await setSeatsLeft(input.return_offer, 0);
    expect(await user.decide(id)).toMatchObject({
      failure: { code: "unavailable", message: expect.stringContaining("sold out") },
    });
    expect(await seatsLeft(input.offer)).toBeUndefined();
  });

  test("a return must come back, and after the arrival", async () => {
    const user = await newUser();
    const [[out], [early], [astray]] = await Promise.all([
      user.offers("MIA", "BOS", "2027-06-11"),
      user.offers("BOS", "MIA", "2027-06-10"),
      user.offers("BOS", "ORD", "2027-06-12"),
    ]);
    expect(await user.call("book_flight", { offer: out.id, return_offer: early.id })).toMatchObject({
      code: "conflict",
    });
    expect(await user.call("book_flight", { offer: out.id, return_offer: astray.id })).toMatchObject({
      code: "invalid_input",
    });
  });

  test("warns of a duplicate ticket in the quote", async () => {
    const user = await newUser();
    const [{ id: offer }] = await user.offers("LAX", "SEA", "2027-06-12", { nonstop: true });
    expect((await user.quote("book_flight", { offer })).summary.warnings).toEqual([]);
    const { reference } = await user.buy("book_flight", { offer });
    expect((await user.quote("book_flight", { offer })).summary.warnings).toEqual([
      expect.stringMatching(`${reference}.*duplicate`),
    ]);
  });
});
