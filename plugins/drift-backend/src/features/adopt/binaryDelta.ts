import type { FileEdit } from 'backstage-plugin-drift-engine';
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const BASE_85 = `0123456789${LETTERS}!#$%&()*+-;<=>?@^_\`{|}~`;
const LONGEST_INSERT = 127;
const LONGEST_COPY = 0xffffff;

function chunks(bytes: Buffer, size: number): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
    bytes.subarray(n * size, (n + 1) * size),
  );
}

const digits = (value: number, base: number, count: number) =>
  Array.from({ length: count }, (_, n) => Math.floor(value / base ** n) % base);

const varint = (value: number): number[] =>
  value < 128
    ? [value]
    : [128 + (value % 128), ...varint(Math.floor(value / 128))];

function copy(offset: number, length: number): number[] {
  if (!length) return [];
  const size = Math.min(length, LONGEST_COPY);
  return [
    ...[0xff, ...digits(offset, 256, 4), ...digits(size, 256, 3)],
    ...copy(offset + size, length - size),
  ];
}

function deltaBetween(old: Buffer, fresh: Buffer): Buffer {
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail))
    tail++;
  const inserted = fresh.subarray(head, fresh.length - tail);
  return Buffer.from([
    ...varint(old.length),
    ...varint(fresh.length),
    ...copy(0, head),
    ...chunks(inserted, LONGEST_INSERT).flatMap(part => [part.length, ...part]),
    ...copy(old.length - tail, tail),
  ]);
}

function encodeLine(bytes: Buffer): string {
  const groups = chunks(bytes, 4).flatMap(group =>
    digits(Buffer.concat([group], 4).readUInt32BE(), 85, 5).reverse(),
  );
  return `${LETTERS[bytes.length - 1]}${groups.map(n => BASE_85[n]).join('')}\n`;
}

/** The body of a Git binary patch. It holds the new bytes, and of the old ones only their positions. */
export function binaryDelta(
  { before, after }: FileEdit,
  algorithm: 'sha1' | 'sha256',
): string {
  const ids = [before, after].map(text => {
    const id = createHash(algorithm)
      .update(`blob ${Buffer.byteLength(text ?? '')}\0${text}`)
      .digest('hex');
    return text === undefined ? '0'.repeat(id.length) : id;
  });
  const data = after
    ? deltaBetween(Buffer.from(before ?? ''), Buffer.from(after))
    : Buffer.alloc(0);
  const lines = chunks(deflateSync(data), LETTERS.length).map(encodeLine);
  return `index ${ids.join('..')}\nGIT binary patch\n${after ? 'delta' : 'literal'} ${data.length}\n${lines.join('')}\n`;
}
