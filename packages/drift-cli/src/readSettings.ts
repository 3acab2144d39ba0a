import {
  type ComparisonSettings,
  parseComparisonSettings,
} from 'backstage-plugin-drift-engine';
import { isRecord, readYamlFile } from './readYamlFile';

/** `drift.comparison` of an app-config file, so that the command and the portal share one set of rules. */
export function readSettings(file: string): ComparisonSettings {
  const { drift } = readYamlFile(file);
  // Rules in the wrong place would otherwise be left out in silence, masks among them.
  if (!isRecord(drift) || drift.comparison === undefined)
    throw new Error(
      `${file} has no rules; put the rules under drift.comparison`,
    );
  return parseComparisonSettings(drift.comparison, 'drift.comparison');
}
