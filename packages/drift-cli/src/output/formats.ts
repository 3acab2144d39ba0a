import { printable } from './printable';

export const FORMATS = ['text', 'json', 'markdown'] as const;

export type Format = (typeof FORMATS)[number];

export function asJson(report: object): string {
  // `stringify` leaves some controls unescaped, such as the one-byte CSI.
  const lines = JSON.stringify(report, null, 2).split('\n').map(printable);
  return `${lines.join('\n')}\n`;
}
