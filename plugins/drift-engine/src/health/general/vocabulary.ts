/** What a phase, a reason or a condition's type speaks of. */
export type Meaning = 'failure' | 'pause' | 'work' | 'absence' | 'success';

function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

const FAILURE = wordSet(`
  abnormal abort aborted backoff bad broken canceled cancelled conflict
  conflicted conflicting corrupt corrupted crash crashed crashing
  crashloopbackoff critical deadlock degraded denied disconnected down err error
  errored errors evicted exceeded exhausted expired fail failed failing failure
  failures fallback fatal faulted forbidden impaired inaccessible incompatible
  insufficient invalid lost misconfigured mismatch missing offline pressure
  problem recoverable red refused rejected revoked stalled stuck terminal
  timedout timeout unable unauthorized unhealthy unreachable unrecoverable
  unresolvable unschedulable unsuccessful unsupported violation
`);

const PAUSE = wordSet(`
  cordoned halted hibernated hibernating hibernation pause paused stopped
  suspend suspended
`);

// Listed, as an ending tells nothing: what is Listening or Watching has arrived.
const WORK = wordSet(`
  activating applying attaching awaiting bootstrapping building configuring
  connecting creating deleting deploying destroying draining importing init
  initial initializing inprogress installing issuing launching migrating
  modifying new ongoing pending preparing processing progress progressing
  promoting provisioning queued rebalancing reconciling recovering requested
  resizing restarting restoring resuming retry retrying rolling scaling scheduled
  scheduling started starting startup stopping submitted syncing terminating
  updating upgrading validating verifying wait waiting yellow
`);

const ABSENCE = wordSet(`
  incomplete notready partial partially unavailable unbound unready unresolved
  unsynced
`);

const SUCCESS = wordSet(`
  accepted active admitted applied approved attached available bound complete
  completed compliant configured connected created current deployed done enabled
  enforced established exists finished good green healthy initialized installed
  issued latest live normal ok online operational passed programmed provisioned published
  reachable ready reconciled registered resolved running satisfied serving
  stable succeed succeeded success successful successfully synced synchronized
  up updated valid validated verified working
`);

/** As the last word these close the work before them: `ProvisioningSucceeded`. */
const OUTCOMES = wordSet(`
  active available complete completed done finished healthy ready succeeded
  success successful successfully
`);

const WAITS = wordSet('awaiting pending wait waiting');

const NEGATIONS = wordSet('cannot no non not without');

/** More words than this make a sentence. */
const LONGEST_NAME = 3;

/** Splits `CamelCase`, `SNAKE_CASE` and spaced words alike. */
export function wordsOf(text: string): string[] {
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return words.map(word => word.toLowerCase());
}

function isFailure(word: string, index: number, words: string[]): boolean {
  // ScalingDown and ShuttingDown are plans, not outages.
  if (word === 'down') return !/^(scal|shut)/.test(words[index - 1] ?? '');
  return FAILURE.has(word);
}

/** The gravest meaning among a name's words, so that `UpgradeFailed` is a failure. A sentence has none. */
export function meaningOf(name: string): Meaning | undefined {
  const parts = name.trim().split(/\s+/);
  // So does quoting a name or a number, as in `Deployed error-pages`.
  const isQuoting = parts.slice(1).some(part => /\w[-./]\w|\d/.test(part));
  if (parts.length > LONGEST_NAME || isQuoting) return undefined;
  const words = wordsOf(name);
  const phrase = words.join(' ');
  const has = (set: Set<string>) => words.some(word => set.has(word));
  const failures = words.flatMap((word, index) =>
    isFailure(word, index, words) ? index : [],
  );
  if (failures.some(index => !NEGATIONS.has(words[index - 1])))
    return 'failure';
  if (failures.length > 0) return 'success';
  if (/\b(not (allowed|found)|cannot|could not|limit reached)\b/.test(phrase))
    return 'failure';
  if (has(WAITS) && !has(NEGATIONS)) return 'work';
  if (/\b(dependenc\w+ not ready|not yet)\b/.test(phrase)) return 'work';
  if (has(NEGATIONS)) return has(SUCCESS) ? 'absence' : undefined;
  if (has(PAUSE)) return 'pause';
  if (has(ABSENCE) || /\bout of (sync|date)\b/.test(phrase)) return 'absence';
  if (OUTCOMES.has(words.at(-1) ?? '')) return 'success';
  if (has(WORK)) return 'work';
  return has(SUCCESS) || /\bin sync\b/.test(phrase) ? 'success' : undefined;
}

/** `NoDiskPressure` is a goal, whereas `NoSuchKeyError` is a failure. */
export function meaningOfCondition(type: string): Meaning | undefined {
  return /^No[A-Z]\w*(Conflicts?|Errors|Failures|Pressure|Violations?)$/.test(
    type,
  )
    ? 'success'
    : meaningOf(type);
}

/** Such a field tells of the past, of a wish or of a limit, not of the present. */
export function isOfOtherTime(field: string): boolean {
  return /^(desired|max|prev|target)|[hH]istory|Time(stamps?)?$/.test(field);
}

/** For these kinds Running means unfinished, where for a service it means well. */
export function isOneOffTask(kind: string): boolean {
  return (
    /(Backup|Build|Experiment|Job|Migration|Restore|Run|Workflow)$/.test(
      kind,
    ) && !/Cron|Scheduled/.test(kind)
  );
}
