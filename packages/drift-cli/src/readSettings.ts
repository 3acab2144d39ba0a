import {
  type ComparisonSettings,
  parseComparisonSettings,
} from 'backstage-plugin-drift-engine';
import { isRecord, readYamlFile } from './readYamlFile';

/** `drift.comparison` of an app-config file, so that the command and the portal share one set of rules. */
export function readSettings(file: string): ComparisonSettings {
  const { drift } = readYamlFile(file);
  if (drift === undefined) {
    throw new Error(
      `${file} has no "drift" key; put the rules under drift.comparison`,
    );
  }
  if (drift !== null && !isRecord(drift))
    throw new Error(`${file}: "drift" must be a map`);
  try {
    return parseComparisonSettings(drift?.comparison, 'drift.comparison');
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`);
  }
}
