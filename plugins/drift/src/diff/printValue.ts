import { isMultiline, isRecord, splitLines } from './rows';

const INDENT = '  ';

/** What the backend puts in place of a sensitive value. */
const HIDDEN = '(hidden)';

/** Where a value goes: after `label` (`key:`, `-` or nothing), at `indent`. */
export interface Place {
  indent: string;
  label: string;
}

export const ROOT: Place = { indent: '', label: '' };

export function placeInside(
  { indent, label }: Place,
  childLabel: string,
): Place {
  return { indent: label ? indent + INDENT : indent, label: childLabel };
}

/** The line that introduces a map or list. The root has none. */
export function headerLines({ indent, label }: Place): string[] {
  return label ? [indent + label] : [];
}

/** Prints YAML-like lines. Strings are quoted, so `"80"` never looks like `80`. */
export function printValue(value: unknown, place: Place = ROOT): string[] {
  if (value === undefined) return [];

  if (isMultiline(value)) {
    const { indent } = placeInside(place, '');
    return [
      ...headerLines(place).map(line => `${line} |`),
      ...splitLines(value).map(line => indent + line),
    ];
  }

  const children = childrenOf(value).flatMap(([label, child]) =>
    printValue(child, placeInside(place, label)),
  );
  if (children.length > 0) return [...headerLines(place), ...children];

  const text = value === HIDDEN ? HIDDEN : JSON.stringify(value);
  return [place.label ? `${place.indent}${place.label} ${text}` : text];
}

function childrenOf(value: unknown): Array<[label: string, child: unknown]> {
  if (Array.isArray(value)) return value.map(item => ['-', item]);
  if (isRecord(value))
    return Object.entries(value).map(([key, child]) => [`${key}:`, child]);
  return [];
}
