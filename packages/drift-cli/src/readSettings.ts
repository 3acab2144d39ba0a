import {
  type ComparisonSettings,
  parseComparisonSettings,
  parseSettingsFile,
  readBytes,
} from 'backstage-plugin-drift-engine';

/** `drift.comparison` of an app-config file, so that the command and the portal share one set of rules. */
export function readSettings(file: string): ComparisonSettings {
  const { drift } = parseSettingsFile(readBytes(file), file);
  const { comparison } = (drift ?? {}) as { comparison?: unknown };
  // Rules in the wrong place would otherwise be left out in silence, masks among them.
  if (comparison === undefined)
    throw new Error(
      `${file} has no rules; put the rules under drift.comparison`,
    );
  return parseComparisonSettings(comparison, 'drift.comparison');
}
