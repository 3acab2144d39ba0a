/**
 * A health check that the estate already has, in Argo CD's Lua or in Flux's CEL.
 *
 * @public
 */
export type HealthScript = {
  /** `group/Kind`, or `Kind` for the core group. `*` stands for any characters. */
  kinds: string;
  /** Where it is written, for messages. */
  origin: string;
} & (
  | { lua: string }
  | { cel: { current: string; failed?: string; inProgress?: string } }
);

/** Without a regular expression, so that no pattern can stall the backend. */
function matches(pattern: string, text: string): boolean {
  const [first, ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined || !text.startsWith(first)) return false;
  let end = first.length;
  for (const part of middle) {
    const at = text.indexOf(part, end);
    if (at < 0) return false;
    end = at + part.length;
  }
  return text.slice(end).endsWith(last);
}

/** The script that names the kind, or else the first whose pattern covers it. */
export function findScript(
  scripts: readonly HealthScript[],
  groupKind: string,
): HealthScript | undefined {
  // Verdicts could spell out its values, bit by bit.
  if (groupKind === 'Secret') return undefined;
  return (
    scripts.find(({ kinds }) => kinds === groupKind) ??
    scripts.find(({ kinds }) => matches(kinds, groupKind))
  );
}
