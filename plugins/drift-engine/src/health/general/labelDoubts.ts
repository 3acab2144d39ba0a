import { get, isMap } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import type { Sign } from './signs';
import { meaningOf } from './vocabulary';

const STATE_LABEL = /\/(.*[-.])?(health|phase|result|state|status)$/;

/** Some controllers put their verdict in a label, so that it can be selected. */
export function labelDoubts(live: Manifest): Sign[] {
  const labels = get(live, 'metadata', 'labels');
  return Object.entries(isMap(labels) ? labels : {})
    .filter(
      ([key, value]) =>
        STATE_LABEL.test(key) && meaningOf(String(value)) === 'failure',
    )
    .map(([key, value]) => ({
      verdict: 'doubtful',
      weight: 'detail',
      message: `The label ${key} is ${value}`,
    }));
}
