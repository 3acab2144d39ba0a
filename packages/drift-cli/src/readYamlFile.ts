import { parseSettingsFile } from 'backstage-plugin-drift-engine';
import { readFileSync } from 'node:fs';

export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(
      code === 'ENOENT'
        ? `${file} does not exist`
        : `Cannot read ${file} (${code})`,
    );
  }
}

export function readYamlFile(file: string): Fields {
  return parseSettingsFile(readBytes(file), file);
}
