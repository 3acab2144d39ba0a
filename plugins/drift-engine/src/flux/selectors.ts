import { RE2JS } from 're2js';
import { SourceError } from '../model/errors';
import { parseLabelSelector } from '../model/labelSelector';
import type { Manifest } from '../model/manifest';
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
  const hasLabels = parseLabelSelector(labelSelector ?? '');
  const hasAnnotations = parseLabelSelector(annotationSelector ?? '');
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
