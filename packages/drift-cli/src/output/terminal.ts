import { printable } from './printable';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

export type Style = keyof typeof STYLES;

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
}

function usesColour(): boolean {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR
    ? !['0', 'false'].includes(FORCE_COLOR)
    : isTerminal(process.stdout);
}

/** Text for standard output. Only the style can put an escape in it. */
export function paint(text: string, style?: Style): string {
  return style && usesColour()
    ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m`
    : printable(text);
}

export function printError(message: string): void {
  process.stderr.write(`error: ${printable(message)}\n`);
}
