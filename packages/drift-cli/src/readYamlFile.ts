import { parseSettingsFile } from 'backstage-plugin-drift-engine';
import { readBytes } from './readBytes';

export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function readYamlFile(file: string): Fields {
  return parseSettingsFile(readBytes(file), file);
}
