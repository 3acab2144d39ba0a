import { readFile, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { SourceError } from '../../model/errors';
import { type Json, getList, getString } from '../../model/json';
import { Stage, withinTree } from '../Stage';
import type { RenderHost, Tree } from '../host';
import { readDependencies, readMap, subchartsOf } from './chartValues';
import { type RemoteChart, pullChart } from './pullChart';
import { unpackChart } from './unpackChart';

/** @public */
export type ChartLocation = { tree: Tree; path: string } | RemoteChart;

const DEEPEST_DEPENDENCY = 10;

/** Lays a chart and all its dependencies out as plain folders. */
export class ChartStager {
  private readonly stage = new Stage();

  constructor(
    private readonly host: RenderHost,
    private readonly scratch: string,
  ) {}

  async place(chart: ChartLocation, folder: string, depth = 0): Promise<void> {
    if (depth > DEEPEST_DEPENDENCY)
      throw new SourceError(
        `Chart dependencies nest deeper than ${DEEPEST_DEPENDENCY} levels`,
      );
    if ('tree' in chart)
      await chart.tree.withFiles(
        checkout =>
          this.stage.copy(checkout, withinTree('.', chart.path), folder),
        chart.path,
      );
    else
      await unpackChart(
        await pullChart(chart, this.host, this.scratch),
        chart.name,
        folder,
        this.stage,
      );
    const present = await this.unpackSubcharts(folder);
    if (!('tree' in chart)) return;

    const locked = getList(
      await readMap(folder, 'Chart.lock', 'requirements.lock'),
      'dependencies',
    );
    const declared = await readDependencies(folder);
    for (const [index, dependency] of declared.entries()) {
      const name = getString(dependency, 'name') ?? '';
      const repository = getString(dependency, 'repository');
      if (present.has(name) || !repository) continue;
      const pinned: Json | undefined =
        getString(locked[index], 'name') === name ? locked[index] : dependency;
      const location = repository.startsWith('file://')
        ? {
            tree: chart.tree,
            path: withinTree(chart.path, repository.slice('file://'.length)),
          }
        : { repository, name, version: getString(pinned, 'version') };
      await this.place(
        location,
        join(folder, 'charts', `dependency-${index}`),
        depth + 1,
      );
    }
  }

  /** Turns vendored archives into folders, and gives the names of the charts that are there. */
  private async unpackSubcharts(
    folder: string,
    depth = 0,
  ): Promise<Set<string>> {
    const names = new Set<string>();
    const charts = join(folder, 'charts');
    for (const entry of depth > DEEPEST_DEPENDENCY ? [] : subchartsOf(folder)) {
      let subchart = join(charts, entry);
      if (posix.extname(entry) === '.tgz') {
        const archive = await readFile(subchart);
        await rm(subchart);
        subchart = `${subchart}.unpacked`;
        await unpackChart(archive, entry, subchart, this.stage);
      }
      names.add(getString(await readMap(subchart, 'Chart.yaml'), 'name') ?? '');
      await this.unpackSubcharts(subchart, depth + 1);
    }
    return names;
  }
}
