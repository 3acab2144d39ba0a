import { type Json, parseYamlMap } from 'backstage-plugin-drift-engine';
import { scalarsOf } from './secrecy';
import { parseSetValue } from './targetPath';

function scalarsIfValid(parse: () => Json): string[] {
  try {
    return scalarsOf(parse());
  } catch {
    return [];
  }
}

/** YAML may read a variable as a list, or drop its quotes. */
export const variableForms = (text: string) => [
  text,
  ...scalarsIfValid(() => parseYamlMap(`value: ${text}`, 'a variable')),
];

/** A chart may indent or trim a text of several lines. Short lines, such as `}`, tell nothing. */
export function withLines(text: string): string[] {
  return [
    text,
    ...text
      .split('\n')
      .map(line => line.trim())
      .filter(line => line.length >= 8 || (line && line === text.trim())),
  ];
}

/** Each way in which a release may have read a Secret's entry. */
export const helmValueForms = (text: string) =>
  [
    text,
    ...scalarsIfValid(() => parseYamlMap(text, 'a Secret')),
    ...scalarsIfValid(() => parseSetValue(text, 'a Secret')),
  ].flatMap(withLines);
