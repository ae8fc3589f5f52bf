import { expect, test } from "vitest";
import { airports } from "#db/seed/airports.ts";
import { getPlace, requirePlace } from "./places.ts";

test.each([
  ["sfo", "SFO"],
  ["New York", "JFK LGA"],
  ["New York (JFK)", "JFK"],
  ["new york city, ny, usa", "JFK LGA"],
  ["London Gatwick airport", "LGW"],
  ["Washington, D.C.", "IAD DCA"],
  ["Portland, OR", "PDX"],
  ["Toronto, Ontario", "YYZ"],
  ["Philly", "PHL"],
  ["San Fransisco", "SFO"],
  ["Chicgao", "ORD"],
  ["sao paulo", "GRU"],
  ["O’Hare", "ORD"],
  ["the Big Apple", "JFK LGA"],
])("%s is %s", (text, codes) => {
  expect(
    getPlace(text)
      ?.map(({ code }) => code)
      .join(" "),
  ).toBe(codes);
});

test.each([
  ["Portland, Maine", "Portland"],
  ["Paris, Texas", "Paris"],
  ["Austria", "Vienna"],
  ["Atlantis", "Atlanta"],
])("%s is not guessed at, and %s is suggested", (text, suggestion) => {
  expect(() => requirePlace(text)).toThrow(
    expect.objectContaining({
      failure: expect.objectContaining({ nextStep: expect.stringContaining(`mean ${suggestion}`) }),
    }),
  );
});

test("every airport is found by its code, name, city and nicknames", () => {
  for (const airport of airports) {
    for (const name of [airport.code, airport.name, airport.city, ...airport.nicknames])
      expect(getPlace(name), name).toContain(airport);
  }
});
