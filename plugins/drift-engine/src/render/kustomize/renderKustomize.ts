import { LimitError, SourceError } from '../../model/errors';
import type { DesiredState } from '../../sources/desiredState';
import { parseManifestsWithin } from '../../sources/manifests';
import { SourceBudget } from '../../sources/SourceBudget';
import { withinTree } from '../Stage';
import type { RenderHost, Tree } from '../host';
import { runRemembered } from '../runRemembered';
import { withScratch } from '../runTool';
import { Copier, type Edit } from './Copier';
import { withoutChartMarks } from './helmCharts';

/** @public */
export interface KustomizeRequest {
  tree: Tree;
  path: string;
  /** Changes the folder's kustomization first. It gets undefined, and must make one, if there is none. */
  edit?: Edit;
  /** Allows `helmCharts`, as `--enable-helm` does. */
  helm?: { kubeVersion?: string; apiVersions?: string[] };
}

/**
 * Builds with the real kustomize, on a copy that holds only what the kustomizations name. Remote
 * bases are fetched through the host, so the tool itself reads nothing but that copy.
 *
 * @public
 */
export async function renderKustomize(
  request: KustomizeRequest,
  host: RenderHost,
): Promise<DesiredState> {
  const output = await buildKustomization(request, host);
  const objects = await parseManifestsWithin(
    new SourceBudget(),
    output,
    `kustomize build ${request.path}`,
  );
  return { objects: objects.map(withoutChartMarks), skippedFiles: [] };
}

/**
 * Like `renderKustomize`, but gives the tool's YAML as it is.
 *
 * @public
 */
export function buildKustomization(
  { tree, path, edit, helm }: KustomizeRequest,
  host: RenderHost,
): Promise<Buffer> {
  return withScratch(async scratch => {
    const folder = await new Copier(scratch, host, helm).kustomization(
      tree,
      withinTree('.', path),
      edit,
    );
    return runRemembered(host, 'kustomize', ['build', folder], {
      scratch,
      purpose: path,
    }).catch(error => {
      if (error instanceof LimitError) throw error;
      throw new SourceError(
        error.message.replace(/\b(tree-\d+|guest-[\w-]{36})\//g, ''),
      );
    });
  });
}
