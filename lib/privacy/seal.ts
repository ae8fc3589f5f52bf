import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";

// AES-256-GCM over JSON. The layout is a format byte, a 12-byte nonce, a 16-byte tag, then the ciphertext.

const [PLAIN, DEFLATED] = [1, 2];
/** Prompts are long and repeat themselves. Anything shorter gains too little. */
const DEFLATE_FROM_BYTES = 2048;

export function seal(key: Buffer, value: unknown): Buffer {
  const json = Buffer.from(JSON.stringify(value));
  const format = Buffer.of(json.length < DEFLATE_FROM_BYTES ? PLAIN : DEFLATED);
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", key, nonce).setAAD(format);
  const body = Buffer.concat([
    cipher.update(format[0] === PLAIN ? json : deflateRawSync(json, { level: 1 })),
    cipher.final(),
  ]);
  return Buffer.concat([format, nonce, cipher.getAuthTag(), body]);
}

/** Undefined if this is not the key that sealed it, or if it was altered. */
export function unseal<Value>(key: Buffer, sealed: Buffer): Value | undefined {
  try {
    const decipher = createDecipheriv("aes-256-gcm", key, sealed.subarray(1, 13), { authTagLength: 16 });
    decipher.setAAD(sealed.subarray(0, 1)).setAuthTag(sealed.subarray(13, 29));
    const bytes = Buffer.concat([decipher.update(sealed.subarray(29)), decipher.final()]);
    return JSON.parse(String(sealed[0] === PLAIN ? bytes : inflateRawSync(bytes)));
  } catch {
    return undefined;
  }
}
