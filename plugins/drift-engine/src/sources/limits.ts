const MEBIBYTE = 2 ** 20;

/** Each is far above real use: the API server itself takes no object over 3 MiB. */
export const LIMITS = {
  fileBytes: 32 * MEBIBYTE,
  sourceBytes: 128 * MEBIBYTE,
  files: 20_000,
  nesting: 200,
  /** Values in one document, with every alias expanded. */
  values: 1_000_000,
};

export function formatMebibytes(bytes: number): string {
  return `${bytes / MEBIBYTE} MiB`;
}
