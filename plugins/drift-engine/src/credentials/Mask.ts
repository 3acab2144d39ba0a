import {
  type FieldPath,
  type Step,
  formatPath,
  valueAt,
} from '../model/fieldPath';
import { type Json, getList, getString, isMap, leavesOf } from '../model/json';
import { type ResourceRef, groupKindOf } from '../model/manifest';
import { isAtOrBelow } from '../model/wildcard';
import { findCredentials, hideAll, hideIn } from './findCredentials';
import { findShortOptions } from './formats';
import { KnownSecrets } from './KnownSecrets';
import {
  credentialNamed,
  describesCredential,
  isCredentialFlag,
  isHarmless,
} from './names';
import { type Span, HIDDEN } from './spans';

// Tools keep copies of whole manifests in annotations.
const EMBEDDED_MANIFEST = /"apiVersion"\s*:/;
const EMBEDDED_SECRET = /\bkind\\*["']?: ?\\*["']?Secret\b/;
const SECRET_DATA = /\b(?:stringD|d)ata\\*["']?:/;
const ARGUMENTS_RECALLED = 12;

const isVariableName = (name: string) =>
  name === 'key' || credentialNamed(name) !== undefined;

const commandOf = (items: Json[]) =>
  items
    .flatMap(item => (typeof item === 'string' ? item.slice(-100) : []))
    .join(' ');

/** What the surroundings of a value say about it. */
interface Place {
  /** An item of a list goes by its index and by its name, and a pattern may use either. */
  paths: FieldPath[];
  named?: 'all' | 'plain';
  isSecretData?: boolean;
  /** The arguments before it. */
  command?: string;
}

/** Turns one object's values into plain JSON that is safe to show. */
export class Mask {
  constructor(
    private readonly resource: ResourceRef,
    private readonly context: {
      /** The paths that the admin hides. */
      patterns?: string[];
      /** The sides of the object, to look up what stands beside a value. */
      objects?: Json[];
      known?: KnownSecrets;
    } = {},
  ) {}

  reveal(
    path: FieldPath,
    value: Json | undefined,
  ): { value: unknown; masked: boolean; hidden: Json[] } {
    const hidden: Json[] = [];
    const show = (text: string, spans: Span[]) => {
      const shown = hideAll(text, spans);
      if (shown !== text)
        spans.forEach(span => hidden.push(text.slice(...span)));
      return shown;
    };
    const visit = (node: Json | undefined, place: Place): unknown => {
      if (node === undefined) return undefined;
      if (this.hidesWhole(node, place)) {
        if (node !== HIDDEN) hidden.push(node);
        return HIDDEN;
      }
      if (Array.isArray(node))
        return node.map((item, index) =>
          visit(item, enter(place, index, [node])),
        );
      if (isMap(node))
        return Object.fromEntries(
          Object.entries(node).map(([key, child]) => [
            show(key, findCredentials(key, this.context.known)),
            visit(child, enter(place, key, [node])),
          ]),
        );
      if (node === null || typeof node === 'boolean') return node;
      const text = String(node);
      const shown = show(text, this.spansIn(text, place));
      return shown === text && typeof node === 'number' ? node : shown;
    };
    const shown = visit(value, this.placeOf(path));
    return { value: shown, masked: hidden.length > 0, hidden };
  }

  /** A message about some values, such as an error, without what is hidden in them. */
  hideQuotes(message: string, path: FieldPath, values: unknown[]): string {
    const quotable = new KnownSecrets();
    for (const value of values)
      for (const text of leavesOf(this.reveal(path, value as Json).hidden))
        quotable.addExactly(text);
    return hideIn(message, quotable);
  }

  private placeOf(path: FieldPath): Place {
    const { objects = [] } = this.context;
    return path.reduce<Place>(
      (place, step, depth) => {
        const parents = objects.map(object =>
          valueAt(object, path.slice(0, depth)),
        );
        // Without the objects, the key of a list item is all that is known of it.
        const item = path[depth - 1];
        return enter(place, step, isMap(item) ? [...parents, item] : parents);
      },
      { paths: [[]] },
    );
  }

  private hidesWhole(value: Json, { paths, isSecretData }: Place): boolean {
    const [path] = paths;
    if (isSecretData) return true;
    if (groupKindOf(this.resource) === 'Secret' && !isSecretDescription(path))
      return true;
    if (typeof value === 'string') {
      if (path.at(-2) === 'annotations' && EMBEDDED_MANIFEST.test(value))
        return true;
      if (EMBEDDED_SECRET.test(value) && SECRET_DATA.test(value)) return true;
    }
    return (this.context.patterns ?? []).some(pattern =>
      paths.some(one => isAtOrBelow(pattern, formatPath(one))),
    );
  }

  private spansIn(text: string, { named, command }: Place): Span[] {
    if (named && !isHarmless(text)) return [[0, text.length]];
    const spans = findCredentials(text, this.context.known);
    const isOptionValue =
      command &&
      findShortOptions(`${command} ${text}`).some(
        ([, end]) => end > command.length,
      );
    return isOptionValue && !spans.length ? [[0, text.length]] : spans;
  }
}

/** The place one step down. `parents` are the containers that the step is taken in, one for each side. */
function enter(
  place: Place,
  step: Step,
  parents: Array<Json | undefined>,
): Place {
  const [byIndex, ...byName] = place.paths;
  const texts = (key: string) =>
    parents.flatMap(parent => getString(parent, key) ?? []);
  if (typeof step === 'string')
    return {
      paths: place.paths.map(path => [...path, step]),
      named: namedBy(step, [...texts('name'), ...texts('key')], place),
      // Policies and operators carry whole Secrets as templates.
      isSecretData:
        place.isSecretData ||
        (/^(stringD|d)ata$/.test(step) && texts('kind').includes('Secret')),
      command:
        step === 'args'
          ? commandOf(parents.flatMap(parent => getList(parent, 'command')))
          : undefined,
    };
  if (typeof step === 'object')
    return { ...place, paths: place.paths.map(path => [...path, step]) };

  const lists = parents.filter(parent => Array.isArray(parent));
  const followsFlag = lists.some(
    ({ [step - 1]: flag, [step]: item }) =>
      typeof flag === 'string' &&
      isCredentialFlag(flag) &&
      !/^--[a-z]/.test(String(item)),
  );
  const before = lists.flatMap(list =>
    list.slice(Math.max(0, step - ARGUMENTS_RECALLED), step),
  );
  return {
    paths: [
      [...byIndex, step],
      ...parents.map((parent, side): FieldPath => {
        const name = getString(valueAt(parent, [step]), 'name');
        return [...(byName[side] ?? byIndex), name ? { name } : step];
      }),
      ...byName.slice(parents.length).map(path => [...path, step]),
    ],
    named: followsFlag ? 'plain' : place.named,
    isSecretData: place.isSecretData,
    command: `${place.command ?? ''} ${commandOf(before)}`.trim(),
  };
}

function namedBy(key: string, siblingNames: string[], parent: Place) {
  if (key === 'value' && siblingNames.some(name => isVariableName(name)))
    return 'all';
  const isInherited = parent.named === 'all' && !describesCredential(key);
  return isInherited ? 'all' : credentialNamed(key);
}

function isSecretDescription([first, second]: FieldPath): boolean {
  return (
    first === 'type' ||
    first === 'immutable' ||
    (first === 'metadata' && second !== 'annotations')
  );
}
