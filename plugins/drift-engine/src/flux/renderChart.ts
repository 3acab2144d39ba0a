import { SourceError } from '../model/errors';
import type { SourceAccess } from '../sources/deployment';
import { madeBy } from '../sources/desiredState';
import { withArtifact } from './artifact';
import { fromRoot } from './gitRepository';
import type { ReleaseValues } from './helmValues';
import { renderKeepingSecrets } from './renderKeepingSecrets';
import type { Release, RenderedRelease } from './renderRelease';
import { readPacking } from './sourceIgnore';

export type RenderedChart = RenderedRelease & {
  commit?: string;
  commitUrl?: string;
};

/** Fetches a release's chart with the portal's credentials, and renders it. */
export async function renderChart(
  release: Release,
  values: ReleaseValues,
  context: SourceAccess,
): Promise<RenderedChart> {
  const { source } = release;
  if ('opaque' in source)
    throw new SourceError(
      `Drift cannot fetch ${source.opaque}, and cannot read a release that Flux has made from the present settings`,
    );
  if ('remote' in source)
    return context.memo([release, values], host =>
      renderKeepingSecrets(release, source.remote, values, host),
    );
  const { url, ref } = source.git;
  const repository = await context.openRepository(url, ref);
  const packing = await readPacking(repository, source.git, context);
  const rendered = await context.memo(
    [packing, release, values],
    async host => {
      const tree = await host.openRepository(url, ref);
      const files = source.valuesFiles.map(file => ({
        tree,
        path: fromRoot(file),
      }));
      return withArtifact(tree, packing, async artifact =>
        madeBy(
          { tool: 'helm', values: files },
          await renderKeepingSecrets(
            release,
            { tree: artifact, path: source.path },
            values,
            host,
          ),
        ),
      );
    },
  );
  return { ...rendered, commit: repository.commit, commitUrl: repository.url };
}
