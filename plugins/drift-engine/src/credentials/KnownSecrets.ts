import { type Json, get, isMap, leavesOf } from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import { comparableForm } from '../normalize/quirks';
import { findCredentials } from './findCredentials';
import { isHarmless } from './names';
import type { Span } from './spans';

// Shorter values, such as `postgres` or `5432`, are part of other texts by chance.
const SHORTEST_TELLING = 10;
const SHORTEST_TELLING_PASSWORD = 6;
const SHORTEST_EQUAL = 8;
const SHORTEST_EQUAL_PASSWORD = 4;
const MOST_PARTS = 100;

export const spellingsOf = (text: string) => [
  text,
  JSON.stringify(text).slice(1, -1),
  Buffer.from(text).toString('base64'),
];

/** The decoded entries of a Secret. Any other object has none. */
export function entriesOfSecret(object: Manifest): Array<[string, string]> {
  if (groupKindOf(object) !== 'Secret') return [];
  const data = get(comparableForm(object, true), 'data');
  return Object.entries(isMap(data) ? data : {}).map(([key, value]) => [
    key,
    Buffer.from(String(value), 'base64').toString(),
  ]);
}

/** Values that are known to be secret, so that a copy is recognised under any name. */
export class KnownSecrets {
  private readonly sought = new Set<string>();
  private readonly equal = new Set<string>();

  /** Takes an entry of a Secret, which may be a whole file or a URL with a password in it. */
  addEntry(value: string, isPassword: boolean): void {
    this.add(value, isPassword);
    for (const span of findCredentials(value).slice(0, MOST_PARTS))
      this.add(value.slice(...span), true);
  }

  /** Takes a value that is to be found wherever it is, however common. */
  addExactly(text: string): void {
    this.equal.add(text);
    if (text.length >= SHORTEST_EQUAL_PASSWORD) this.seek(text);
  }

  equals(text: string): boolean {
    return this.equal.has(text) || this.equal.has(text.trim());
  }

  /** The copies inside a longer text. */
  findIn(text: string): Span[] {
    const spans: Span[] = [];
    for (const secret of this.sought) {
      let at = text.indexOf(secret);
      for (; at >= 0; at = text.indexOf(secret, at + secret.length))
        spans.push([at, at + secret.length]);
    }
    return spans;
  }

  /** Whether one side has, where the other has a copy, what may be an earlier or a later value of it. */
  isReplacedIn(desired: Json | undefined, live: Json | undefined): boolean {
    const copiesIn = (value: Json) =>
      leavesOf(value).reduce(
        (sum, text) => sum + (this.equals(text) ? 1 : this.findIn(text).length),
        0,
      );
    if (desired === undefined || live === undefined) return false;
    return (
      copiesIn(desired) > copiesIn(live) ||
      (typeof live === 'string' && this.equals(live))
    );
  }

  private add(value: string, isPassword: boolean): void {
    const text = value.trim();
    const shortest = isPassword ? SHORTEST_EQUAL_PASSWORD : SHORTEST_EQUAL;
    if (text.length < shortest || isHarmless(text)) return;
    const isTelling =
      text.length >= SHORTEST_TELLING ||
      (text.length >= SHORTEST_TELLING_PASSWORD && !/^[a-z]+$/.test(text));
    for (const form of [text, value]) {
      spellingsOf(form).forEach(spelling => this.equal.add(spelling));
      if (isTelling) this.seek(form);
    }
  }

  private seek(text: string): void {
    spellingsOf(text).forEach(spelling => this.sought.add(spelling));
    // Text that is no valid Unicode has no spelling in a URL.
    if (!/\p{Cs}/u.test(text)) this.sought.add(encodeURIComponent(text));
  }
}
