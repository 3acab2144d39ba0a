import { dump } from 'js-yaml';
import type { Scope, WriteScope } from './scopes';

/** The config that a refusal shows. */
export function suggestScope(
  scope: Partial<Omit<Scope, 'write'>> & { write?: Partial<WriteScope> },
): string {
  const layout = { flowLevel: 4, lineWidth: -1, noRefs: true };
  return dump({ drift: { scopes: [scope] } }, layout);
}
