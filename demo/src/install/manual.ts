import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../options';

export const EXAMPLE_URL = 'git+https://git.example.com/acme/drift.git';

/** The first code block of a page of the docs that holds a text, so that the docs themselves are what is tried. */
export function blockWith(page: string, text: string): string {
  const markdown = readFileSync(join(CHECKOUT, 'docs', page), 'utf8');
  const block = [...markdown.matchAll(/^```\w*\n([^]*?)^```/gm)]
    .map(([, code]) => code)
    .find(code => code.includes(text));
  if (!block) throw new Error(`docs/${page} has no code block with "${text}"`);
  return block;
}
