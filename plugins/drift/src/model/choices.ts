import {
  type EntityStatus,
  type Finding,
  type Refusal,
  driftLimits,
} from 'backstage-plugin-drift-common';
import { type Edit, exceptionsOf, groupBy } from './edits';
import { needsException } from './exceptions';
import { listInWords } from './sentence';
import { writeRefusal } from './writes';

export interface Lockable {
  label: string;
  refusal?: Refusal;
}

export interface Choice extends Lockable {
  type: 'revert' | 'adopt' | 'accept-value';
  /** Those that it would act on. */
  findings: Finding[];
}

const refusedIf = (isRefused: unknown, message: string) =>
  isRefused ? { message } : undefined;

/** What can be done about an edit, or about several together. What is done already is left out. */
export function choicesFor(
  findings: Finding[],
  status: EntityStatus,
): Choice[] {
  const spansTargets = refusedIf(
    findings.some(({ target }) => target !== findings[0].target),
    'Choose changes of one environment.',
  );
  const tooMany = ({ length }: Finding[], most: number) =>
    refusedIf(length > most, `Choose at most ${most} fields.`);

  const unproposed = findings.filter(({ pullRequest }) => !pullRequest);
  const adoptable = unproposed.filter(({ adoptRefusal }) => !adoptRefusal);
  const requestable = findings.filter(needsException);
  const { requestRefusal } = status;

  const revert: Choice = {
    type: 'revert',
    label: 'Revert',
    // The preview names those that it leaves.
    findings,
    refusal: writeRefusal(
      status,
      findings.every(({ revertRefusal }) => revertRefusal)
        ? findings[0]?.revertRefusal
        : spansTargets,
    ),
  };
  const adopt: Choice = {
    type: 'adopt',
    label: 'Keep in Git',
    findings: unproposed,
    refusal: adoptable.length
      ? (spansTargets ?? tooMany(adoptable, driftLimits.mostFindingsPerPatch))
      : unproposed[0]?.adoptRefusal,
  };
  const accept: Choice = {
    type: 'accept-value',
    label: 'Keep for now',
    findings: requestable,
    refusal: requestRefusal
      ? { message: requestRefusal }
      : tooMany(requestable, driftLimits.mostFindingsPerException),
  };
  return [revert, adopt, accept].filter(choice => choice.findings.length > 0);
}

/** A line for each reason, led by the actions that it locks. A locked button tells the rest when pressed. */
export function lockReasons(actions: Lockable[]): string[] {
  return groupBy(
    actions.filter(({ refusal }) => refusal),
    ({ refusal }) => refusal?.message,
  ).map(
    locked =>
      `${locked.map(({ label }) => label).join(', ')}: ${locked[0].refusal?.message.split(/(?<=\.) (?=[A-Z])/)[0]}`,
  );
}

const STEPS: Record<Choice['type'], string> = {
  revert: 'revert it',
  adopt: 'keep it in Git',
  'accept-value': 'keep it for now',
};

/** What the reader can do next about an edit, or whom it waits for. */
export function nextStep(edit: Edit, status: EntityStatus): string {
  const { findings } = edit;
  const exceptions = exceptionsOf(edit, status);
  const request = exceptions.find(({ state }) => state === 'pending');
  if (request?.allowedActions.includes('approve'))
    return 'approve or reject the request';
  if (findings.every(({ pullRequest }) => pullRequest))
    return `merge pull request #${findings[0].pullRequest?.number}`;

  const steps = choicesFor(findings, status)
    .filter(({ refusal }) => !refusal)
    .map(({ type }) => STEPS[type]);
  if (findings.every(({ exceptionId }) => exceptionId)) {
    const isHandedOver = exceptions.every(
      ({ kind }) => kind !== 'accept-value',
    );
    return isHandedOver || steps.length === 0
      ? 'nothing until it ends'
      : `${listInWords(steps, 'or')} before it ends`;
  }
  if (request && !findings.some(needsException)) return 'an approver decides';
  return steps.length > 0 ? listInWords(steps, 'or') : 'its owners decide';
}
