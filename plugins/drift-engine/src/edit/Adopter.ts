import type { Inspection } from '../check/Inspection';
import type { Plan } from '../check/plan';
import type { Discovery } from '../cluster/discovery';
import type { Finding } from '../model/finding';

import { formatResource, resourceKey } from '../model/manifest';
import { CannotWrite } from '../repair/ObjectWrite';
import { readObject } from '../repair/sending';
import type { Recipe } from '../sources/desiredState';
import { CannotAdopt } from './CannotAdopt';
import { type Change, changed, cleanManifest, fieldChange } from './Change';
import type { Edit } from './files';
import { manifestEdits } from './manifestEdits';
import { openKustomization, overlayEdits } from './overlayEdits';
import { mergePatchOf } from './patches';
import { Secrecy } from './Secrecy';
import { valuesEdits } from './valuesEdits';
import { toYaml } from './writeYaml';

/**
 * Suggests edits that would make a source match the cluster in one finding.
 *
 * @public
 */
export class Adopter {
  /** The inspection must have checked the plan. */
  static async of(
    finding: Finding,
    plan: Plan,
    { inspection, discovery }: { inspection: Inspection; discovery: Discovery },
  ): Promise<Adopter> {
    const { resource } = finding;
    const change = await changeFor(finding, plan, inspection, discovery);
    const secrecy = new Secrecy(inspection, plan);
    const isForbidden =
      change.is === 'import'
        ? secrecy.forbids(resource, change.manifest, [], change.manifest)
        : change.is === 'field' &&
          secrecy.forbids(
            resource,
            changed(change.object.manifest, change)!,
            change.path,
            change.value,
          );
    if (isForbidden)
      throw new CannotAdopt(
        'It holds a secret value, which Drift never writes to Git',
      );
    return new Adopter(finding, plan, change, secrecy);
  }

  private constructor(
    readonly finding: Finding,
    readonly plan: Plan,
    private readonly change: Change,
    private readonly secrecy: Secrecy,
  ) {}

  /** YAML for a person to start from. */
  get sketch(): string | undefined {
    const { change, secrecy } = this;
    const { resource } = this.finding;
    const value =
      change.is === 'import'
        ? change.manifest
        : mergePatchOf(change, resource.name);
    // A list without keys comes with its other items.
    const isHidden =
      change.is === 'field' && secrecy.forbids(resource, value, [], value);
    return isHidden ? undefined : `${toYaml(value)}\n`;
  }

  /** Guesses, the smallest first. Only a render tells whether one is right. */
  async *edits(): AsyncGenerator<Edit> {
    const { change, plan } = this;
    const objects = change.is === 'import' ? plan.objects : [change.object];
    const recipes = objects.flatMap(({ recipe }) => recipe ?? []);
    const recipe = recipes.find(({ tool }) => tool !== 'helm') ?? recipes[0];
    if (!recipe)
      throw new CannotAdopt(
        'The object does not come from files that Drift renders from Git',
      );
    const seen = new Set<string>();
    for await (const edit of this.editsOf(recipe)) {
      const text = JSON.stringify(edit.files);
      const isUseful =
        edit.files.some(({ before, after }) => before !== after) &&
        !edit.files.some(({ before = '', after = '' }) =>
          this.secrecy.isRepeatedBy(before, after),
        );
      if (isUseful && !seen.has(text)) yield edit;
      seen.add(text);
    }
  }

  /** Whether an edited source declares an imported object, or no longer a missing one; and still compares an edited one. */
  isSettledBy({ objects }: Plan): boolean {
    const key = resourceKey(this.finding.resource);
    const own = objects.find(({ resource }) => resourceKey(resource) === key);
    return this.change.is === 'drop' ? !own : own?.placement.is === 'served';
  }

  /** The numbers, from 0, of the lines of a file that a patch must not show. */
  hiddenLines(path: string, text: string): Set<number> {
    return this.secrecy.hiddenLines(path, text);
  }

  private async *editsOf(recipe: Recipe): AsyncGenerator<Edit> {
    const { change, plan } = this;
    if (recipe.tool === 'helm') {
      yield* valuesEdits(recipe, change);
      return;
    }
    const { tool, tree, path } = recipe;
    const overlay =
      tool === 'kustomize' && (await openKustomization(tree, path));
    const namesNamespaces = plan.objects.some(
      ({ manifest }) => manifest.metadata.namespace,
    );
    yield* overlay
      ? overlayEdits(tree, overlay, change)
      : manifestEdits(recipe, change, namesNamespaces);
  }
}

async function changeFor(
  { type, resource, field }: Finding,
  plan: Plan,
  inspection: Inspection,
  discovery: Discovery,
): Promise<Change> {
  const object = plan.objects.find(
    one =>
      resourceKey(one.resource) === resourceKey(resource) &&
      one.placement.is !== 'excluded',
  );
  if (object && type === 'missing') return { is: 'drop', object };
  if (object?.placement.is === 'served' && field) {
    const { schema } = object.placement.traits;
    return fieldChange(object, inspection.live(object)!, schema, field);
  }
  const served = await discovery.findType(resource.apiVersion, resource.kind);
  const live =
    !object &&
    served &&
    (await readObject(inspection.client, { resource, type: served }));
  if (!live)
    throw new CannotWrite(
      `${formatResource(resource)} has just changed, in Git or in the cluster. Look at it again.`,
      'changed',
    );
  const { schema } = await discovery.traitsOf(served);
  return { is: 'import', manifest: cleanManifest(live, schema) };
}
