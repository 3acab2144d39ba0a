import { SourceError } from '../model/errors';

function encodingOf([first, second]: Uint8Array): string {
  // Without a byte order mark, UTF-16 shows in the zero byte of its first ASCII character.
  if ((first === 0xff && second === 0xfe) || (first && second === 0))
    return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second))
    return 'utf-16be';
  return 'utf-8';
}

/** Decodes UTF-8 or UTF-16, drops byte order marks, and ends each line with `\n`. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes);
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // Files that were joined keep a mark at the start of each part.
    return text.replace(/\r\n?/g, '\n').replace(/^\uFEFF/gm, '');
  } catch {
    const [before] = new TextDecoder(encoding).decode(bytes).split('\uFFFD');
    throw new SourceError(
      `${file}:${before.split('\n').length}: not valid ${encoding.toUpperCase()}; save the file as UTF-8`,
    );
  }
}
