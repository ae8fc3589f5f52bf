import { type JWK, type JWTPayload, jwtVerify, SignJWT } from "jose";

/** In the header, so that one kind of signed thing can never pass for another. */
export type Signed = "cart+jwt" | "mandate+jwt" | "payment+jwt";

export const publicHalf = ({ d: _, ...key }: JWK): JWK => key;

export const sign = (typ: Signed, claims: JWTPayload, key: JWK): Promise<string> =>
  new SignJWT(claims).setProtectedHeader({ alg: "ES256", typ }).sign(key);

/** Undefined unless the signature holds and it has not expired. */
export const getVerified = (typ: Signed, jwt: string, key: JWK): Promise<JWTPayload | undefined> =>
  jwtVerify(jwt, publicHalf(key), { algorithms: ["ES256"], typ, requiredClaims: ["exp"] }).then(
    ({ payload }) => payload,
    () => undefined,
  );

export const secondsFromNow = (seconds: number): number => Math.floor(Date.now() / 1000) + seconds;
