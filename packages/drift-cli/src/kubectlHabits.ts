import type { Command } from 'commander';

/** Rewrites what kubectl accepts and Commander does not: `-o=json`, and flags before the command. */
export function inCommanderForm(args: string[], program: Command): string[] {
  const valueFlags = new Set(
    program.commands
      .flatMap(({ options }) => options)
      .filter(({ required }) => required)
      .flatMap(({ short, long }) => [short, long]),
  );
  const result: string[] = [];
  let hasCommand = false;
  for (const rest = [...args]; rest.length;) {
    const word = rest.shift()!;
    if (word === '--') return [...result, word, ...rest];
    if (valueFlags.has(word)) result.push(word, ...rest.splice(0, 1));
    else if (word[2] === '=' && valueFlags.has(word.slice(0, 2)))
      result.push(word.slice(0, 2), word.slice(3));
    else if (hasCommand || word.startsWith('-')) result.push(word);
    else {
      result.unshift(word);
      hasCommand = true;
    }
  }
  return result;
}
