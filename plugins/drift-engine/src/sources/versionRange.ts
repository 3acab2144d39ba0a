import { coerce, rcompare, satisfies, validRange } from 'semver';
import { SourceError } from '../model/errors';

const RANGE = /[*<>=~^| ]|^v?\d+(\.\d+)?\.[xX](\.[xX])?$/;
const VERSION = /^v?\d+(\.\d+){0,2}([-+][\w.+-]+)?$/;
const LONGEST_RANGE = 256;

export const isVersionRange = (ref: string) => RANGE.test(ref);

/** As in Argo CD, a comma means "and", and a range that names a prerelease admits any. */
export function newestVersionIn(
  written: string,
  tags: string[],
): string | undefined {
  const range =
    written.length <= LONGEST_RANGE && validRange(written.replaceAll(',', ' '));
  if (!range)
    throw new SourceError(
      `Drift cannot read the range "${written.slice(0, LONGEST_RANGE)}"`,
    );
  const includePrerelease = /[\dxX*]-\w/.test(written);
  return tags
    .flatMap(tag => {
      const version =
        VERSION.test(tag) && coerce(tag, { includePrerelease: true });
      return version && satisfies(version, range, { includePrerelease })
        ? { tag, version }
        : [];
    })
    .sort((a, b) => rcompare(a.version, b.version))[0]?.tag;
}
