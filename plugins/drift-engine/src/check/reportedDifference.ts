import { hashLiveValue } from '../compare/compareObject';
import type { Comparison, Finding } from '../model/finding';
import type { Manifest } from '../model/manifest';
import { comparableForm } from '../normalize/quirks';
import type { PlannedObject } from './plan';
import { readDeclared } from './sourceRules';

/**
 * The finding for an object that its deployer reports as differing, where Drift sees no difference
 * but could not compare all of it.
 */
export function reportedDifference(
  object: PlannedObject,
  { comparison, live }: { comparison?: Comparison; live?: Manifest },
  hashKey: string | undefined,
): Finding | undefined {
  const { resource, reportedAsDiffering } = object;
  if (!reportedAsDiffering || !comparison) return undefined;
  const { findings, ignored, notCompared } = comparison;
  const { unknownFields } = readDeclared(object);
  // The deployer's next render differs from its last, though nobody changed anything.
  if (unknownFields.some(({ varies }) => varies)) return undefined;
  const isPartlyUnseen =
    object.excluded ||
    object.uncertain ||
    notCompared.some(({ withheld }) => withheld) ||
    unknownFields.some(({ differs }) => differs === undefined);
  if (
    findings.length ||
    ignored.length ||
    !notCompared.length ||
    !isPartlyUnseen
  )
    return undefined;
  const content = live && comparableForm(live, false);
  return {
    type: 'changed',
    cause: 'unknown',
    resource,
    path: [],
    field: '',
    masked: true,
    detail: `${reportedAsDiffering}, and Drift cannot compare all of it: ${notCompared[0].reason}`,
    liveHash: hashKey && hashLiveValue(hashKey, resource.name, '', content),
  };
}
