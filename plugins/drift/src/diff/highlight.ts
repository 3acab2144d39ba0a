const MAX_CONTEXT_LENGTH = 200;
const MAX_TEXT_LENGTH = 1000;

/** A line as it is shown, around the part that differs from the other side. */
interface HighlightedLine {
  before: string;
  difference: string;
  after: string;
}

const WHITESPACE_SYMBOLS: Record<string, string> = {
  ' ': '·',
  '\t': '→',
  '\r': '␍',
  '\n': '↵',
};

/** Splits `line` at its first and last difference from `other`, if it has one. */
export function highlight(
  line: string,
  other: string | undefined,
): HighlightedLine {
  if (other === undefined || other === line) {
    return {
      before: clipEnd(escapeInvisible(dropLineEnd(line)), MAX_TEXT_LENGTH),
      difference: '',
      after: '',
    };
  }

  const onlyWhitespaceDiffers =
    line.replace(/\s/g, '') === other.replace(/\s/g, '');
  // Whole words read better than the letters that two words happen not to share.
  const tokens = tokenize(onlyWhitespaceDiffers ? line : dropLineEnd(line));
  const otherTokens = tokenize(
    onlyWhitespaceDiffers ? other : dropLineEnd(other),
  );
  const shared = Math.min(tokens.length, otherTokens.length);
  let start = 0;
  while (start < shared && tokens[start] === otherTokens[start]) start++;
  let tail = 0;
  while (
    tail < shared - start &&
    tokens.at(-1 - tail) === otherTokens.at(-1 - tail)
  )
    tail++;

  const end = tokens.length - tail;
  const difference = tokens.slice(start, end).join('');
  return {
    before: clipStart(escapeInvisible(tokens.slice(0, start).join(''))),
    difference: clipEnd(
      escapeInvisible(
        onlyWhitespaceDiffers ? showWhitespace(difference) : difference,
      ),
      MAX_TEXT_LENGTH,
    ),
    after: clipEnd(
      escapeInvisible(dropLineEnd(tokens.slice(end).join(''))),
      MAX_CONTEXT_LENGTH,
    ),
  };
}

function tokenize(line: string): string[] {
  return line.match(/[\p{L}\p{N}]{1,40}|[^]/gu) ?? [];
}

function dropLineEnd(text: string): string {
  return text.replace(/\r?\n$/, '');
}

function showWhitespace(text: string): string {
  return text.replace(/[ \t\r\n]/g, character => WHITESPACE_SYMBOLS[character]);
}

/** Control characters, odd spaces and direction marks could disguise a value. */
function escapeInvisible(text: string): string {
  return text.replace(
    /(?![ \t])[\p{Cc}\p{Cf}\p{Z}]/gu,
    character => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

function clipStart(text: string): string {
  const excess = text.length - MAX_CONTEXT_LENGTH;
  return excess > 0 ? `[${excess} characters] …${text.slice(excess)}` : text;
}

function clipEnd(text: string, maxLength: number): string {
  const excess = text.length - maxLength;
  return excess > 0
    ? `${text.slice(0, maxLength)}… [${excess} more characters]`
    : text;
}
