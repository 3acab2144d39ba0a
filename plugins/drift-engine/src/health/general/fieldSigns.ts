import { get, getString, isMap, type Json } from '../../model/json';
import { explanationIn, getNumber, withDetail } from '../fields';
import type { Sign, Verdict } from './signs';
import { meaningOf, type Meaning } from './vocabulary';

const STATE_FIELD =
  /^(phase|state|status|health)$|[a-z](Phase|State|Status|Health)$/;
const ERROR_FIELDS = [
  'error',
  'errorMessage',
  'failureMessage',
  'failureReason',
];

const VERDICTS: Record<Meaning, Verdict> = {
  failure: 'failed',
  pause: 'paused',
  work: 'working',
  absence: 'unmet',
  success: 'good',
};

function stateSigns(status: Json | undefined): Sign[] {
  return Object.entries(isMap(status) ? status : {}).flatMap(([key, value]) => {
    if (!STATE_FIELD.test(key) || typeof value !== 'string' || !value)
      return [];
    const meaning = meaningOf(value);
    const isSummary = key === key.toLowerCase();
    if (!meaning && !isSummary) return [];
    return {
      verdict: meaning ? VERDICTS[meaning] : 'doubtful',
      isSummary,
      message: withDetail(`status.${key} is ${value}`, explanationIn(status)),
    };
  });
}

function errorSigns(status: Json | undefined): Sign[] {
  return ERROR_FIELDS.flatMap(key => {
    const message = getString(status, key) ?? explanationIn(get(status, key));
    return message ? { verdict: 'failed', isSummary: false, message } : [];
  });
}

function readinessSigns(status: Json | undefined): Sign[] {
  const ready = get(status, 'ready');
  if (typeof ready === 'boolean') {
    const message = `status.ready is ${ready}`;
    return [{ verdict: ready ? 'good' : 'working', isSummary: true, message }];
  }
  const replicas = getNumber(status, 'replicas');
  const count = getNumber(status, 'readyReplicas');
  if (replicas === undefined || count === undefined) return [];
  const message = `${count} of ${replicas} replicas are ready`;
  return [
    {
      verdict: count < replicas ? 'working' : 'good',
      isSummary: false,
      message,
    },
  ];
}

/** Reads the fields of a status other than its conditions. */
export function fieldSigns(status: Json | undefined): Sign[] {
  return [stateSigns, errorSigns, readinessSigns].flatMap(read => read(status));
}
