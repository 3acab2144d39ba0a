import {
  type Json,
  type Manifest,
  SourceError,
  getString,
} from 'backstage-plugin-drift-engine';
import { RE2JS } from 're2js';
import type { Selector } from './specs';

/** Whether an ignore rule's `target` covers an object. */
export function compileSelector(
  { labelSelector, annotationSelector, ...patterns }: Selector,
  defaultNamespace: string,
): (manifest: Manifest) => boolean {
  const expressions = Object.entries(patterns)
    .filter(([, pattern]) => pattern)
    .map(([field, pattern]) => ({
      field,
      expression: compilePattern(pattern),
    }));
  const hasLabels = compileRequirements(labelSelector);
  const hasAnnotations = compileRequirements(annotationSelector);
  return ({ apiVersion, kind, metadata }) => {
    const [version, group = ''] = apiVersion.split('/').reverse();
    const { name = '', namespace = defaultNamespace } = metadata;
    const fields: Record<string, string> = {
      group,
      version,
      kind,
      name,
      namespace,
    };
    return (
      expressions.every(({ field, expression }) =>
        expression.matches(fields[field]),
      ) &&
      hasLabels(metadata.labels) &&
      hasAnnotations(metadata.annotations)
    );
  };
}

/** RE2 is Flux's syntax, and no pattern can make it stall the backend. */
function compilePattern(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch {
    throw new SourceError(
      `An ignore rule's target has an invalid regular expression: ${pattern}`,
    );
  }
}

function compileRequirements(
  selector = '',
): (map: Json | undefined) => boolean {
  const requirements = (selector.match(/(?:[^,(]|\([^()]*\)?)+/g) ?? []).map(
    part => {
      const text = part.trim();
      const [, key, operator, values] =
        /^([\w./-]+)\s*(==?|!=)\s*([^\s=()]*)$/.exec(text) ??
        /^([\w./-]+)\s+(in|notin)\s*\((.*)\)$/.exec(text) ??
        /^!?([\w./-]+)$/.exec(text) ??
        [];
      if (!key)
        throw new SourceError(
          `An ignore rule's selector is not supported: ${selector}`,
        );
      return {
        key,
        values: values?.split(',').map(value => value.trim()),
        negated: text.startsWith('!') || ['!=', 'notin'].includes(operator),
      };
    },
  );
  return map =>
    requirements.every(({ key, values, negated }) => {
      const value = getString(map, key);
      return (
        (value !== undefined && (values?.includes(value) ?? true)) !== negated
      );
    });
}
