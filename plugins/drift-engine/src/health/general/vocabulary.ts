/** What a phase, a reason or a condition's type speaks of. */
export type Meaning = 'failure' | 'pause' | 'work' | 'absence' | 'success';

function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

const FAILURE = wordSet(`
  abort aborted abnormal backoff bad broken conflict conflicted conflicting crash
  crashed crashing critical deadlock degraded denied disconnected down err error
  errored errors exceeded exhausted expired fail failed failing failure failures
  fatal faulted forbidden impaired inaccessible incompatible insufficient invalid
  lost misconfigured mismatch missing offline pressure problem red refused rejected
  revoked stalled stuck terminal timedout timeout unable unauthorized unhealthy
  unreachable unrecoverable unresolvable unschedulable unsuccessful unsupported
  violation
`);

const PAUSE = wordSet(`
  halted hibernated hibernating hibernation pause paused stopped suspend suspended
`);

const WORK = wordSet(`
  awaiting init initial inprogress new ongoing pending progress queued requested
  retry rollout started startup wait yellow
`);

const ABSENCE = wordSet(`
  inactive incomplete notready unavailable unbound unready unresolved unsynced
`);

const SUCCESS = wordSet(`
  accepted active admitted applied approved attached available bound complete
  completed configured connected created current deployed done enabled enforced
  established exists finished good green healthy initialized installed issued
  live normal ok online operational passed programmed provisioned published
  reachable ready reconciled registered resolved running satisfied serving stable
  succeed succeeded success successful successfully synced synchronized up updated
  valid validated verified working
`);

const NEGATIONS = wordSet('cannot no non not without');

/** Nouns that would pass for work under way by their ending. */
const NOUNS_IN_ING = wordSet(`
  billing binding logging mapping monitoring networking nothing peering ping ring
  routing setting string tracing warning
`);

/** Splits `CamelCase`, `SNAKE_CASE` and prose alike. */
export function wordsOf(text: string): string[] {
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return words.map(word => word.toLowerCase());
}

function isWork(word: string): boolean {
  return (
    WORK.has(word) ||
    (word.endsWith('ing') && !SUCCESS.has(word) && !NOUNS_IN_ING.has(word))
  );
}

/** The gravest meaning among the words, so that `UpgradeFailed` is a failure. */
export function meaningOf(text: string): Meaning | undefined {
  const words = wordsOf(text);
  const has = (set: Set<string>) => words.some(word => set.has(word));
  const isNegated = has(NEGATIONS);
  if (has(FAILURE)) {
    const isDenied = words.some(
      (word, index) => NEGATIONS.has(word) && FAILURE.has(words[index + 1]),
    );
    return isDenied ? 'success' : 'failure';
  }
  if (isNegated && words.includes('found')) return 'failure';
  if (has(PAUSE)) return isNegated ? undefined : 'pause';
  if (words.some(isWork)) return isNegated ? undefined : 'work';
  if (has(ABSENCE)) return 'absence';
  if (has(SUCCESS)) return isNegated ? 'absence' : 'success';
  return undefined;
}
