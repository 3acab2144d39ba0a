import { CORE_SCHEMA, mergeTag } from 'js-yaml';
import { SourceError } from '../model/errors';
import { isMap } from '../model/json';
import { decodeText } from './decodeText';
import { parseDocuments } from './parseDocuments';

// YAML 1.2, in which a name such as `no` or `on` stays text.
const SETTINGS_SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/**
 * The one map in a settings file, in any encoding that a manifest may have. Errors quote no value.
 *
 * @public
 */
export function parseSettingsFile(
  bytes: Uint8Array,
  file: string,
): Record<string, unknown> {
  const [first, second] = parseDocuments(
    decodeText(bytes, file),
    file,
    () => SETTINGS_SCHEMA,
  );
  if (second)
    throw new SourceError(`${file}:${second.line}: expected only one document`);
  if (!first) return {};
  if (isMap(first.value)) return first.value;
  throw new SourceError(`${file}:${first.line}: expected keys with values`);
}
