import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listFiles } from '../../flux/listFiles';
import {
  type Json,
  canonicalText,
  get,
  getList,
  getString,
} from '../../model/json';
import { readMap } from './chartValues';

// A release keeps these apart from the chart's other files, or not at all.
const KEPT_APART =
  /^(Chart\.(yaml|lock)|values\.(yaml|schema\.json)|\.helmignore)$/;

function digestOf(
  metadata: Json | undefined,
  values: Json | undefined,
  files: string[][],
): string {
  const version = String(get(metadata, 'version')).replace(/^v|\+.*/g, '');
  const dependencies = getList(metadata, 'dependencies').length;
  const own = files.filter(([name]) => !KEPT_APART.test(name)).sort();
  return createHash('sha256')
    .update(
      canonicalText([
        version,
        String(get(metadata, 'appVersion')),
        dependencies,
        values ?? {},
        own,
      ]),
    )
    .digest('hex');
}

/** Equal to `digestOfFolder` if a release was made from that chart. */
export const digestOfStoredChart = (chart: Json | undefined) =>
  digestOf(
    get(chart, 'metadata'),
    get(chart, 'values'),
    [...getList(chart, 'templates'), ...getList(chart, 'files')].map(file =>
      ['name', 'data'].map(key => getString(file, key) ?? ''),
    ),
  );

/** A release does not keep subcharts, so a chart with any never equals a stored one. */
export async function digestOfFolder(folder: string): Promise<string> {
  const files = await Promise.all(
    (await listFiles(folder)).map(async name => [
      name,
      await readFile(join(folder, name), 'base64'),
    ]),
  );
  return digestOf(
    await readMap(folder, 'Chart.yaml'),
    await readMap(folder, 'values.yaml'),
    files,
  );
}
