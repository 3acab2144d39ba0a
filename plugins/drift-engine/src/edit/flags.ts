import type { Json } from '../model/json';

/** One of a container's arguments, or two for a form such as `--level debug`. */
export interface Flag {
  /** Empty for an argument that is no flag. */
  name: string;
  value?: string;
  words: string[];
}

function parseFlags(args: Json | undefined): Flag[] {
  const flags: Flag[] = [];
  for (const word of Array.isArray(args) ? args.map(String) : []) {
    const [, name, value] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const last = flags.at(-1);
    if (name) flags.push({ name, value, words: [word] });
    else if (last && last.value === undefined)
      Object.assign(last, { value: word, words: [...last.words, word] });
    else flags.push({ name: '', value: word, words: [word] });
  }
  return flags;
}

/** The flags that were changed, added or removed between two lists of arguments. */
export function flagChanges(
  desired: Json | undefined,
  live: Json | undefined,
): Array<{ before?: Flag; after?: Flag }> {
  const [old, fresh] = [desired, live].map(parseFlags);
  const without = (flags: Flag[], others: Flag[]) => {
    const texts = new Set(others.map(({ words }) => words.join(' ')));
    return flags.filter(({ words }) => !texts.has(words.join(' ')));
  };
  const removed = without(old, fresh);
  const changes = without(fresh, old).map(after => {
    const at = removed.findIndex(({ name }) => name === after.name);
    return { before: at < 0 ? undefined : removed.splice(at, 1)[0], after };
  });
  return [...changes, ...removed.map(before => ({ before }))];
}
