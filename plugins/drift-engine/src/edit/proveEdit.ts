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
  /** Those that it ends, the one asked for first. */
  findings: Finding[];
}

const keyOf = ({ resource, field }: Finding) =>
  `${resourceKey(resource)} ${field}`;

const isAmong = (findings: Finding[], finding: Finding) =>
  findings.some(other => keyOf(other) === keyOf(finding));

/** Tries edits on a copy of a tree, and keeps those that end findings and change nothing else. */
class Draft {
  edit?: ProvenEdit;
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

  async adopt(adopter: Adopter): Promise<void> {
    const limit = Math.min(
      MOST_TRIALS,
      this.trials + MOST_TRIALS_FOR_A_FINDING,
    );
    let firstHarm: string | undefined;
    for await (const { tree, files } of adopter.edits()) {
      if (this.trials >= limit) break;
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
 * The smallest edit whose render lacks the adopter's finding and differs in nothing else. It also
 * takes those of `others` that are fields of the same object, as far as there is an edit for them.
 *
 * @public
 */
export async function proveEdit(
  adopter: Adopter,
  others: Finding[],
  target: EditedTarget,
): Promise<ProvenEdit> {
  const { finding, plan } = adopter;
  const { findings } = await target.inspection.check(plan);
  const fields = others.filter(
    other => other.field && keyOf(other) !== keyOf(finding),
  );
  return withScratch(async folder => {
    const draft = new Draft(target, folder, plan, findings, fields);
    await draft.adopt(adopter);
    for (const other of fields)
      if (
        resourceKey(other.resource) === resourceKey(finding.resource) &&
        !draft.edit!.findings.includes(other)
      )
        await Adopter.of(other, draft.plan, target)
          .then(next => draft.adopt(next))
          .catch(error => {
            // That one stays a finding.
            if (!(error instanceof CannotAdopt)) throw error;
          });
    return draft.edit!;
  });
}
