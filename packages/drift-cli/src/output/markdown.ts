import { printable } from './printable';

function backticksBeyond(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce(
    (length, run) => Math.max(length, run.length),
    0,
  );
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Foreign text goes in code, where links, HTML and @mentions are inert. */
export function code(text: string): string {
  const fence = backticksBeyond(text, 1);
  const padding = /^[` ]|[` ]$|^$/.test(text) ? ' ' : '';
  return [fence, padding, printable(text), padding, fence].join('');
}

export function codeBlock(language: string, lines: string[]): string {
  const text = lines.map(printable).join('\n');
  const fence = backticksBeyond(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function joinBlocks(blocks: string[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
