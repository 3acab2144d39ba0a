import type { Difference } from 'backstage-plugin-drift-common';

export const REDACTED = '(redacted)';

/** Gives the item without the redacted texts; the very same item if it holds none. */
export type Redactor = <Item>(item: Item) => Item;

const VALUES = ['desired', 'live', 'default'] as const;
/** Values from Git or a cluster, and what people and tools wrote. Who acted, on which object and when cannot be redacted. */
const REDACTABLE = new Set([
  ...VALUES,
  ...[
    'path',
    'field',
    'detail',
    'subject',
    'message',
    'reason',
    'ticketUrl',
    'text',
  ],
  ...['comment', 'decision_comment', 'decisionComment'],
  ...['revoke_comment', 'revokeComment'],
]);

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** As Go and Python write it, which escape more than they must. */
const withUnicodeEscapes = (text: string, characters: RegExp) =>
  text.replace(
    characters,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Whole, and inside a longer text, where the characters at its ends also depend on its neighbours. */
function inBase64(text: string): string[] {
  const bytes = Buffer.from(text);
  const inner = [0, 1, 2].map(skipped =>
    bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3)),
  );
  return [bytes, ...inner.filter(part => part.length >= 6)].map(part =>
    part.toString('base64'),
  );
}

/** The text in each spelling that files and tools give it. */
export function spellingsOf(value: string): string[] {
  return [value, value.trim()].flatMap(text => {
    const escaped = [
      inJson(text),
      withUnicodeEscapes(inJson(text), /[<>&]/g),
      withUnicodeEscapes(inJson(text), /[^ -~]/g),
    ];
    return [
      text,
      ...escaped,
      ...escaped.map(inJson),
      ...escaped.map(inJson).map(inJson),
      text.replaceAll("'", "''"),
      encodeURIComponent(text.replace(/\p{Surrogate}/gu, '')),
      ...inBase64(text),
    ].filter(Boolean);
  });
}

export function redactorOf(texts: string[]): Redactor {
  if (!texts.length) return item => item;
  const spellings = [...new Set(texts.flatMap(spellingsOf))].sort(
    (a, b) => b.length - a.length,
  );
  // Splitting keeps a text such as "redact" from being found in the replacement.
  const inText = (text: string) =>
    spellings.reduce(
      (rest, spelling) =>
        rest.includes(spelling)
          ? rest
              .split(REDACTED)
              .map(part => part.replaceAll(spelling, REDACTED))
              .join(REDACTED)
          : rest,
      text,
    );

  const visit = (item: unknown, isRedactable: boolean): unknown => {
    if (typeof item !== 'object' || item === null) {
      if (!isRedactable || !['string', 'number'].includes(typeof item))
        return item;
      const text = inText(String(item));
      return text === String(item) ? item : text;
    }
    const before = Object.entries(item);
    const after = before.map(([key, child]): [string, unknown] => {
      if (isRedactable)
        return [Array.isArray(item) ? key : inText(key), visit(child, true)];
      // A commit's subject is text. A scope's is an object, and redacting it would change who may read.
      const isKept = key === 'subject' && typeof child === 'object';
      return [key, isKept ? child : visit(child, REDACTABLE.has(key))];
    });
    const changed = before
      .filter(
        ([key, child], at) => key !== after[at][0] || child !== after[at][1],
      )
      .map(([key]) => key);
    if (!changed.length) return item;
    if (Array.isArray(item)) return after.map(([, child]) => child);
    const masked =
      !isRedactable && [...VALUES, 'field'].some(key => changed.includes(key));
    return { ...Object.fromEntries(after), ...(masked && { masked }) };
  };
  return <Item>(item: Item) => visit(item, false) as Item;
}

/** For a finding that release 0.1 redacted. It did not keep the text, so any later value may hold it. */
export function withAllRedacted(difference: Difference): Difference {
  const { commit } = difference;
  const present = [...VALUES, 'detail' as const].filter(
    key => difference[key] !== undefined,
  );
  return {
    ...difference,
    ...Object.fromEntries(present.map(key => [key, REDACTED])),
    commit: commit && { ...commit, subject: REDACTED },
    masked: true,
  };
}

/** For the stored copies of a live value that has turned out to hold a credential. */
export function maskingAs(was: Difference, is: Difference): Redactor {
  const live = JSON.stringify(was.live);
  return item => {
    let isChanged = false;
    const text = JSON.stringify(
      item,
      (_key, value: Partial<Difference> | null) => {
        if (value?.field !== was.field || JSON.stringify(value.live) !== live)
          return value;
        isChanged = true;
        return { ...value, live: is.live, masked: true };
      },
    );
    return isChanged ? JSON.parse(text) : item;
  };
}
