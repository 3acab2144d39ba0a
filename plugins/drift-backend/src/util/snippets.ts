import type { ResourceRef } from 'backstage-plugin-drift-common';
import { formatResource, groupOf } from 'backstage-plugin-drift-engine';
import { dump } from 'js-yaml';

/** YAML for the `spec` of an object, under a comment that names it. */
export const specSnippet = (object: string, spec: object, remark: string) =>
  `# In ${object}. ${remark}\n${dump({ spec }, { lineWidth: -1 })}`;

export const pauseSnippet = (deployment: ResourceRef, spec: object) =>
  specSnippet(
    formatResource(deployment),
    spec,
    'Take it out again when the pause ends.',
  );

export const ignoreSnippet = (
  deployment: ResourceRef,
  spec: object,
  warning?: string,
) =>
  specSnippet(
    formatResource(deployment),
    spec,
    `It has no end: take it out when the exception ends.${warning ? `\n# ${warning}` : ''}`,
  );

/** Names one object in an ignore rule. */
export const selectorOf = ({
  apiVersion,
  kind,
  namespace,
  name,
}: ResourceRef) => ({
  // Argo CD's API leaves an empty group out, and a rule must read back as it was written.
  ...(groupOf(apiVersion) && { group: groupOf(apiVersion) }),
  kind,
  ...(namespace && { namespace }),
  name,
});
