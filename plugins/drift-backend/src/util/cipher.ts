import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const FORMAT = 'v1';

/** `key` has 32 bytes. */
export function seal(key: Buffer, plain: Buffer | string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const sealed = Buffer.concat([cipher.update(plain), cipher.final()]);
  const parts = [nonce, cipher.getAuthTag(), sealed];
  return [FORMAT, ...parts.map(part => part.toString('base64'))].join('.');
}

/** Undefined if another key sealed it. */
export function unseal(key: Buffer, stored: string): Buffer | undefined {
  const [, nonce, tag, sealed] = stored
    .split('.')
    .map(part => Buffer.from(part, 'base64'));
  try {
    const decipher = createDecipheriv(CIPHER, key, nonce);
    decipher.setAuthTag(tag);
    return Buffer.concat([decipher.update(sealed), decipher.final()]);
  } catch {
    return undefined;
  }
}
