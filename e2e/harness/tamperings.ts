import { decodeJwt } from "jose";

/** For each value in a JWT's claims, the JWT with that one value edited and its signature kept. */
export function tamperings(jwt: string): [field: string, jwt: string][] {
  const [header, , signature] = jwt.split(".");
  const edits = (value: unknown, field: string): [string, unknown][] => {
    if (typeof value !== "object" || value === null) {
      return [[field, typeof value === "number" ? value + 1 : typeof value === "boolean" ? !value : `${value}x`]];
    }
    return Object.entries(value).flatMap(([key, inner]) =>
      edits(inner, `${field}/${key}`).map(([at, edited]): [string, unknown] => [
        at,
        Object.assign(structuredClone(value), { [key]: edited }),
      ]),
    );
  };
  return edits(decodeJwt(jwt), "").map(([field, claims]) => [
    field,
    [header, Buffer.from(JSON.stringify(claims)).toString("base64url"), signature].join("."),
  ]);
}
