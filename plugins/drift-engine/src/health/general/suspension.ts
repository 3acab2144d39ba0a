import { get, isMap } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { suspended, type Health } from '../status';

const SWITCHES = ['suspend', 'suspended', 'pause', 'paused', 'hibernate'];
const HOLDERS = [
  ['spec'],
  ['spec', 'updateStrategy'],
  ['spec', 'updateStrategy', 'rollingUpdate'],
];
const PAUSE_ANNOTATION =
  /\/(paused?|suspend(ed)?|pause-reconcil\w+|reconcil\w+-paused)$/;

/** Finds the switch by which a person told the controller to stand still. */
export function readSuspension(live: Manifest): Health | undefined {
  const field = HOLDERS.flatMap(holder =>
    SWITCHES.map(key => [...holder, key]),
  ).find(path => get(live, ...path) === true);
  if (field) return suspended(`Suspended by ${field.join('.')}`);
  const annotations = get(live, 'metadata', 'annotations');
  const [annotation] =
    Object.entries(isMap(annotations) ? annotations : {}).find(
      ([key, value]) => value === 'true' && PAUSE_ANNOTATION.test(key),
    ) ?? [];
  return annotation
    ? suspended(`Suspended by the annotation ${annotation}`)
    : undefined;
}
