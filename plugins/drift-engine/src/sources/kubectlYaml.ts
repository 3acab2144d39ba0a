import {
  FAILSAFE_SCHEMA,
  NOT_RESOLVED,
  type Schema,
  defineMappingTag,
  defineScalarTag,
  mapTag,
} from 'js-yaml';
import { exactInteger, isMap } from '../model/json';
import { LIMITS } from './limits';

const words = (list: string) => new Set(list.split(' '));
const NULL = words('~ null Null NULL ');
const TRUE = words('y Y yes Yes YES true True TRUE on On ON');
const FALSE = words('n N no No NO false False FALSE off Off OFF');
const NUMBER_STARTS = [...'+-.0123456789'];
const INTEGER = /^([+-]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const FLOAT = /^[+-]?(\.\d+|\d+(\.\d*)?)(e[+-]?\d+)?$/i;
const INT64_END = BigInt('9223372036854775808');

function readInteger(source: string) {
  const [, sign, digits] = INTEGER.exec(source.replaceAll('_', '')) ?? [];
  if (!digits) return NOT_RESOLVED;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -magnitude : magnitude;
  return value >= INT64_END || value < -INT64_END
    ? Number(value)
    : exactInteger(value);
}

function readFloat(source: string) {
  const text = source.startsWith('.') ? source : source.replaceAll('_', '');
  if (!FLOAT.test(text) || !Number.isFinite(Number(text))) return NOT_RESOLVED;
  const value = Number(text);
  // kubectl sends a whole number as an integer, so `1e18` is stored as one.
  return Number.isInteger(value) && Math.abs(value) < 2 ** 63
    ? exactInteger(BigInt(String(value)))
    : value;
}

function scalar(
  name: string,
  firstChars: string[] | undefined,
  resolve: (source: string) => unknown,
) {
  return defineScalarTag(`tag:yaml.org,2002:${name}`, {
    implicit: firstChars !== undefined,
    implicitFirstChars: firstChars,
    resolve,
    identify: () => false,
  });
}

const SCALARS = FAILSAFE_SCHEMA.withTags(
  scalar('null', ['', ...'~nN'], source =>
    NULL.has(source) ? null : NOT_RESOLVED,
  ),
  scalar(
    'bool',
    [...'yYnNtTfFoO'],
    source => TRUE.has(source) || (FALSE.has(source) ? false : NOT_RESOLVED),
  ),
  scalar('int', NUMBER_STARTS, readInteger),
  scalar('float', NUMBER_STARTS, readFloat),
  scalar('binary', undefined, source =>
    Buffer.from(source, 'base64').toString(),
  ),
  scalar('timestamp', undefined, source => source),
);

export const TOO_MANY_MERGES = 'too many merged keys';

/** Unlike the standard, kubectl lets `<<` overwrite the keys that stand before it. */
function mapWithMergesInPlace() {
  let merged = 0;
  return defineMappingTag(mapTag.tagName, {
    create: mapTag.create,
    has: mapTag.has,
    keys: mapTag.keys,
    get: mapTag.get,
    identify: () => false,
    addPair(map, key, value) {
      const sources = key === '<<' ? [value].flat() : undefined;
      if (!sources?.every(isMap)) return mapTag.addPair(map, key, value);
      for (const source of sources.reverse()) {
        const entries = Object.entries(source);
        merged += entries.length + 1;
        if (merged > LIMITS.values) return TOO_MANY_MERGES;
        for (const [name, item] of entries) mapTag.addPair(map, name, item);
      }
      return '';
    },
  });
}

/**
 * YAML 1.1 as kubectl reads it: `0644` is octal and `no` is false, but dates and `12:30` are text.
 * A schema counts its merges, so it serves one document.
 */
export function kubectlSchema(): Schema {
  return SCALARS.withTags(mapWithMergesInPlace());
}
