// Controls, line separators, and the marks that reorder text or hide in it.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060\ufeff]/gu;

const SHORT_ESCAPES: Record<string, string> = {
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
};

/** One line that cannot steer a terminal. The escapes are those of JSON. */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    character =>
      SHORT_ESCAPES[character] ??
      `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
