import { cp } from 'node:fs/promises';
import type { Inspection } from '../check/Inspection';
import type { Plan } from '../check/plan';
import type { Discovery } from '../cluster/discovery';
import { SourceError } from '../model/errors';
import type { Finding } from '../model/finding';
import { formatResource, resourceKey } from '../model/manifest';
import type { Tree } from '../render/host';
import { withScratch } from '../render/runTool';
import { Adopter } from './Adopter';
import { CannotAdopt } from './CannotAdopt';
import { type Edit, type FileEdit, writeFiles } from './files';
import { firstDifference } from './firstDifference';

const MOST_TRIALS_FOR_A_FINDING = 12;
/** After so many in all, no more is tried that was not asked for. */
const MOST_TRIALS = 36;

/**
 * A target that can be loaded with `edited` in the place of one of its trees.
 *
 * @public
 */
export interface EditedTarget {
  inspection: Inspection;
  discovery: Discovery;
  load(original: Tree, edited: Tree): Promise<Plan>;
  /** What the edit would do beyond the target, such as `also change the target staging`. */
  harmElsewhere?(original: Tree, edited: Tree): Promise<string | undefined>;
}

/** @public */
export interface ProvenEdit extends Edit {
  /** Those that it ends. */
  findings: Finding[];
  /** Those asked for that have no edit. */
  leftOut: Array<{ finding: Finding; reason: string }>;
}

const keyOf = ({ resource, field }: Finding) =>
  `${resourceKey(resource)} ${field}`;

const isAmong = (findings: Finding[], finding: Finding) =>
  findings.some(other => keyOf(other) === keyOf(finding));

/** Tries edits on a copy of a tree, and keeps those that end findings and change nothing else. */
class Draft {
  edit?: Omit<ProvenEdit, 'leftOut'>;
  private original?: Tree;
  private trials = 0;

  constructor(
    private readonly target: EditedTarget,
    private readonly folder: string,
    public plan: Plan,
    /** All that the target has, with the edit so far. */
    private findings: Finding[],
    private readonly adoptable: Finding[],
  ) {}

  async adopt(finding: Finding, mostTrials = Infinity): Promise<void> {
    if (this.edit?.findings.includes(finding)) return;
    const adopter = await Adopter.of(finding, this.plan, this.target);
    const limit = Math.min(mostTrials, this.trials + MOST_TRIALS_FOR_A_FINDING);
    let firstHarm: string | undefined;
    for await (const { tree, files } of adopter.edits()) {
      if (this.trials >= limit) break;
      const isOurs =
        tree.id.startsWith(this.folder) ||
        tree.id === (this.original ?? tree).id;
      if (!isOurs)
        throw new CannotAdopt('It belongs in another repository or branch');
      this.trials++;
      if (!this.original)
        await tree.withFiles(checkout =>
          cp(checkout, this.folder, {
            recursive: true,
            verbatimSymlinks: true,
          }),
        );
      this.original ??= tree;
      await writeFiles(this.folder, files);
      const { isKept, harm } = await this.judge(adopter, this.original, files);
      if (isKept) return;
      firstHarm ??= harm && `The edit of ${files[0].path} would ${harm}`;
      await writeFiles(
        this.folder,
        files.map(({ path, before }) => ({ path, after: before })),
      );
    }
    throw new CannotAdopt(
      firstHarm ??
        "Drift found no single edit, in the target's own manifests, overlay or values file, whose render matches the cluster",
    );
  }

  private async judge(
    adopter: Adopter,
    original: Tree,
    files: FileEdit[],
  ): Promise<{ isKept?: boolean; harm?: string }> {
    const { target, folder } = this;
    const id = `${folder}#${this.trials}`;
    const edited: Tree = { id, withFiles: read => read(folder) };
    // A wrong guess need not render, and the tool's message may quote the files.
    const plan = await target.load(original, edited).catch(error => {
      if (error instanceof SourceError) return undefined;
      throw error;
    });
    if (!plan) return {};
    const { findings, errors } = await target.inspection.check(plan);
    if (errors.length) return { harm: `make the target Unknown: ${errors[0]}` };
    if (isAmong(findings, adopter.finding)) return {};

    // One value may feed several fields that were all changed by hand.
    const ended = [
      adopter.finding,
      ...this.adoptable.filter(
        one =>
          one !== adopter.finding &&
          isAmong(this.findings, one) &&
          !isAmong(findings, one),
      ),
    ];
    const sideEffect = firstDifference(this.plan, plan, ended);
    if (sideEffect) return { harm: `also change ${sideEffect}` };
    if (!adopter.isSettledBy(plan)) return {};
    const added = findings.find(one => !isAmong(this.findings, one));
    if (added)
      return {
        harm: `leave ${formatResource(added.resource)} ${added.field ? `different in ${added.field}` : added.type}`,
      };
    const harm = await target.harmElsewhere?.(original, edited);
    if (harm) return { harm };

    this.plan = plan;
    this.findings = findings;
    this.edit = {
      tree: original,
      files: combined(this.edit?.files ?? [], files),
      findings: [...(this.edit?.findings ?? []), ...ended],
    };
    return { isKept: true };
  }
}

function combined(earlier: FileEdit[], later: FileEdit[]): FileEdit[] {
  const files = new Map(earlier.map(file => [file.path, file]));
  for (const file of later)
    files.set(file.path, {
      ...(files.get(file.path) ?? file),
      after: file.after,
    });
  return [...files.values()].filter(({ before, after }) => before !== after);
}

/**
 * The smallest edit whose render lacks the `asked` findings and differs in nothing else. It may end
 * `others` that share a value with them, and also takes the `welcome` ones as far as they have an edit.
 *
 * @public
 */
export async function proveEdit(
  plan: Plan,
  { asked, welcome, others }: Record<'asked' | 'welcome' | 'others', Finding[]>,
  target: EditedTarget,
): Promise<ProvenEdit> {
  const { findings } = await target.inspection.check(plan);
  const fields = [...asked, ...others].filter(({ field }) => field);
  return withScratch(async folder => {
    const draft = new Draft(target, folder, plan, findings, fields);
    const whyNot = (finding: Finding, mostTrials?: number) =>
      draft.adopt(finding, mostTrials).catch(error => {
        if (error instanceof CannotAdopt) return error.message;
        throw error;
      });
    const leftOut: ProvenEdit['leftOut'] = [];
    for (const finding of asked) {
      const reason = await whyNot(finding);
      if (reason) leftOut.push({ finding, reason });
    }
    if (!draft.edit) throw new CannotAdopt(leftOut[0].reason);
    for (const finding of welcome) await whyNot(finding, MOST_TRIALS);
    const ended = draft.edit.findings;
    return {
      ...draft.edit,
      leftOut: leftOut.filter(({ finding }) => !ended.includes(finding)),
    };
  });
}
