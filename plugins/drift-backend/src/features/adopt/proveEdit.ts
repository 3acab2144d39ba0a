import { ConflictError } from '@backstage/errors';
import {
  type Adopter,
  type Edit,
  type FileEdit,
  CannotAdopt,
  SourceError,
  formatResource,
} from 'backstage-plugin-drift-engine';
import type { GitTree } from 'backstage-plugin-drift-node';
import type { HashedFinding } from '../../model/finding';
import { toProblem } from '../../model/problems';
import type { CurrentEntity } from '../../model/status/currentEntity';
import type { TreeSwap } from '../../watch/loading/loadContext';
import type { FreshTarget } from '../../watch/repair/FreshTarget';
import type { FreshTargets } from '../../watch/repair/FreshTargets';
import { withEditedTree } from './editedTree';

const MOST_RENDERS = 12;

export interface ProvenEdit {
  repository: string;
  ref?: string;
  commit: string;
  files: FileEdit[];
}

interface Task {
  fresh: FreshTarget;
  entity: CurrentEntity;
  finding: HashedFinding;
  adopter: Adopter;
}

/** `harm` is what an edit does besides ending the finding. */
type Trial = { proven?: ProvenEdit; harm?: string };

/** The first suggested edit whose render lacks the finding and differs in nothing else. */
export async function proveEdit(
  freshTargets: FreshTargets,
  task: Task,
): Promise<ProvenEdit> {
  let firstHarm: string | undefined;
  let renders = 0;
  for await (const edit of task.adopter.edits()) {
    const { proven, harm } = await tryEdit(freshTargets, task, edit);
    if (proven) return proven;
    firstHarm ??= harm && `The edit of ${edit.files[0].path} would ${harm}`;
    if (++renders === MOST_RENDERS) break;
  }
  throw new CannotAdopt(
    firstHarm ??
      "Drift found no single edit, in the target's own manifests, overlay or values file, whose render matches the cluster",
  );
}

/** Two branches can be at one commit. A ref that is not named could be either. */
function mayBeSameRef(...refs: Array<string | undefined>): boolean {
  const [a, b] = refs.map(ref => ref?.replace(/^(refs\/heads\/|HEAD$)/, ''));
  return !a || !b || a === b;
}

function tryEdit(
  freshTargets: FreshTargets,
  task: Task,
  edit: Edit,
): Promise<Trial> {
  const { fresh, finding, adopter } = task;
  const { files } = edit;
  return withEditedTree(files, async edited => {
    let proven: ProvenEdit | undefined;
    const { id, ref } = edit.tree as GitTree;
    const swap: TreeSwap = (tree, { repository }) => {
      if (tree.id !== id || !mayBeSameRef(tree.ref, ref)) return tree;
      proven ??= { repository, ref, commit: tree.commit, files };
      return edited(tree);
    };
    // A wrong guess need not render, and the tool's message may quote the files.
    const loaded = await fresh.loader.load(undefined, swap).catch(error => {
      if (error instanceof SourceError) return undefined;
      throw error;
    });
    if (!loaded) return {};
    if (!proven)
      throw new ConflictError('Git has just changed. Look at it again.');

    const { findings } = await fresh.examine(loaded.plan);
    if (findings.some(left => left.id === finding.id)) return {};
    const sideEffect = adopter.sideEffect(loaded.plan);
    if (sideEffect) return { harm: `also change ${sideEffect}` };
    if (!adopter.isSettledBy(loaded.plan)) return {};
    const added = findings.find(
      one => !fresh.head.findings.some(known => known.id === one.id),
    )?.difference;
    if (added)
      return {
        harm: `leave ${formatResource(added.resource)} ${added.field ? `different in ${added.field}` : added.type}`,
      };
    const harm = await harmToOtherTargets(freshTargets, task, proven, swap);
    return harm ? { harm } : { proven };
  });
}

async function harmToOtherTargets(
  freshTargets: FreshTargets,
  { entity, finding, adopter }: Task,
  { repository }: ProvenEdit,
  swap: TreeSwap,
): Promise<string | undefined> {
  for (const { name, subject } of entity.targets) {
    if (name === finding.target || !subject?.repositories.includes(repository))
      continue;
    try {
      const loader = freshTargets.loaderOf(entity.entityRef, name);
      if (!loader) continue;
      const unedited = await loader.loadAfresh();
      const { plan } = await loader.load(undefined, swap);
      if (!adopter.declareTheSame(unedited.plan, plan))
        return `also change the target ${name}`;
    } catch (error) {
      if (!toProblem(error)) throw error;
      return `go unchecked for the target ${name}, which reads the same repository and cannot be rendered`;
    }
  }
  return undefined;
}
