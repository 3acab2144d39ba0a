import { readFileSync } from 'node:fs';

/** @public */
export function unreadable(file: string, error: unknown): Error {
  const { code } = error as NodeJS.ErrnoException;
  return new Error(
    code === 'ENOENT'
      ? `${file} does not exist`
      : `Cannot read ${file} (${code})`,
  );
}

/** @public */
export function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw unreadable(file, error);
  }
}
