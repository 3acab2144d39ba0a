import { SourceError } from '../model/errors';
import type { DeclaredObject } from '../sources/desiredState';
import { parseManifests } from '../sources/manifests';
import type { FluxCluster } from './FluxCluster';
import { expandVariables } from './expandVariables';
import { marksOf } from './objectMarks';
import type { KustomizationSpec } from './specs';
import { markSecretFields, standInText } from './standIns';

export interface Variable {
  name: string;
  value: string;
  isSecret: boolean;
}

export interface Substituted {
  objects: DeclaredObject[];
  sensitive: string[];
  unset: string[];
}

/** Lowest first. Undefined when Flux would not substitute at all. */
export async function readVariables(
  cluster: FluxCluster,
  namespace: string,
  postBuild: KustomizationSpec['postBuild'],
): Promise<Variable[] | undefined> {
  const variables: Variable[] = [];
  const add = (entries: Iterable<[string, string]>, isSecret: boolean) => {
    for (const [name, value] of entries)
      variables.push({ name, value: value.replaceAll('\n', ''), isSecret });
  };
  for (const reference of postBuild?.substituteFrom ?? [])
    add(
      (await cluster.readData({ ...reference, namespace })) ?? [],
      reference.kind === 'Secret',
    );
  add(Object.entries(postBuild?.substitute ?? {}), false);
  return variables.length || postBuild?.substituteStrategy === 'Always'
    ? variables
    : undefined;
}

/** Works on each object's text, as Flux does, so a value can change its type. */
export function substitute(
  built: Buffer,
  origin: string,
  variables: Variable[] | undefined,
): Substituted {
  const byName = new Map(variables?.map(variable => [variable.name, variable]));
  const sensitive = new Set<string>();
  const unset = new Set<string>();
  const parse = (text: string) =>
    parseManifests(Buffer.from(text), origin).map(({ manifest }) => ({
      manifest,
      origin,
    }));

  /** Undefined if no Secret goes into the text. */
  const parseWithStandIns = (text: string, expanded: string) => {
    try {
      const other = expandVariables(text, {
        get(name) {
          const variable = byName.get(name);
          return variable?.isSecret
            ? standInText(variable.value)
            : variable?.value;
        },
      });
      return other === expanded ? undefined : parse(other);
    } catch (error) {
      if (error instanceof SourceError) return [];
      throw error;
    }
  };

  const objects = String(built)
    .split(/^---\n/m)
    .flatMap(text => {
      const [template] = parse(text);
      if (!template) return [];
      if (
        !variables ||
        marksOf(template.manifest, 'kustomize', 'substitute').includes(
          'disabled',
        )
      )
        return template;
      const used: string[] = [];
      const expanded = expandVariables(text, {
        get: name => byName.get(name)?.value,
        onUnset: name => unset.add(name),
        onExpanded(name, result) {
          if (result && byName.get(name)?.isSecret) used.push(result);
        },
      });
      used.forEach(secret => sensitive.add(secret));
      const twins = parseWithStandIns(text, expanded);
      try {
        return parse(expanded).map((object, index) => ({
          ...(twins ? markSecretFields(object, twins[index], used) : object),
          ...(expanded !== text && { unexpanded: template.manifest }),
        }));
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
        const { kind, metadata } = template.manifest;
        // The parser may quote a part of a value.
        const detail = used.length ? '' : `: ${error.message}`;
        throw new SourceError(
          `postBuild: ${kind} ${metadata.name} is no valid object once its variables are filled in${detail}`,
        );
      }
    });
  return { objects, sensitive: [...sensitive], unset: [...unset] };
}
