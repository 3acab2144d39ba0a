import { ConflictError } from '@backstage/errors';
import {
  type FileEdit,
  type Plan,
  type ProvenEdit,
  type Tree,
  firstDifference,
  proveEdit,
} from 'backstage-plugin-drift-engine';
import type { GitTree } from 'backstage-plugin-drift-node';
import type { StoredFinding } from '../../model/finding';
import { toProblem } from '../../model/problems';
import type { CurrentEntity } from '../../model/status/currentEntity';
import type { TreeSwap } from '../../watch/loading/loadContext';
import type { FreshTarget } from '../../watch/repair/FreshTarget';
import type { FreshTargets } from '../../watch/repair/FreshTargets';

export interface GitEdit {
  repository: string;
  ref?: string;
  commit: string;
  files: FileEdit[];
  /** Those that it ends, one that was asked for first. */
  findings: StoredFinding[];
  leftOut: ProvenEdit['leftOut'];
}

interface Task {
  fresh: FreshTarget;
  entity: CurrentEntity;
  asked: StoredFinding[];
  /** See `proveEdit`. */
  welcome: StoredFinding[];
  others: StoredFinding[];
}

/** Two branches can be at one commit. A ref that is not named could be either. */
function mayBeSameRef(...refs: Array<string | undefined>): boolean {
  const [a, b] = refs.map(ref => ref?.replace(/^(refs\/heads\/|HEAD$)/, ''));
  return !a || !b || a === b;
}

/** Proves an edit with the target's own source, and against the entity's other targets. */
export async function findEdit(
  freshTargets: FreshTargets,
  { fresh, entity, asked, welcome, others }: Task,
): Promise<GitEdit> {
  let repository = '';
  let swaps = 0;
  const swapping =
    (original: Tree, edited: Tree): TreeSwap =>
    (tree, opened) => {
      const { id, ref } = original as GitTree;
      if (tree.id !== id || !mayBeSameRef(tree.ref, ref)) return tree;
      repository = opened.repository;
      swaps++;
      return { ...tree, ...edited };
    };

  const unedited = new Map<string, Plan>();
  async function harmElsewhere(original: Tree, edited: Tree) {
    for (const { name, subject } of entity.targets) {
      const loader =
        name !== fresh.identity.target &&
        subject?.repositories.includes(repository) &&
        freshTargets.loaderOf(entity.entityRef, name);
      if (!loader) continue;
      try {
        if (!unedited.has(name))
          unedited.set(name, (await loader.loadAfresh()).plan);
        const swap = swapping(original, edited);
        const { plan } = await loader.load(undefined, swap);
        if (firstDifference(unedited.get(name)!, plan))
          return `also change the target ${name}`;
      } catch (error) {
        if (!toProblem(error)) throw error;
        return `go unchecked for the target ${name}, which reads the same repository and cannot be rendered`;
      }
    }
    return undefined;
  }

  const differences = (findings: StoredFinding[]) =>
    findings.map(({ difference }) => difference);
  const proven = await proveEdit(
    fresh.head.plan,
    {
      asked: differences(asked),
      welcome: differences(welcome),
      others: differences(others),
    },
    {
      inspection: fresh.inspection,
      discovery: fresh.target.cluster.discovery,
      async load(original, edited) {
        const before = swaps;
        const swap = swapping(original, edited);
        const { plan } = await fresh.loader.load(undefined, swap);
        if (swaps === before)
          throw new ConflictError('Git has just changed. Look at it again.');
        return plan;
      },
      harmElsewhere,
    },
  );
  const { ref, commit } = proven.tree as GitTree;
  return {
    repository,
    ref,
    commit,
    files: proven.files,
    findings: [...asked, ...others].filter(one =>
      proven.findings.includes(one.difference),
    ),
    leftOut: proven.leftOut,
  };
}
