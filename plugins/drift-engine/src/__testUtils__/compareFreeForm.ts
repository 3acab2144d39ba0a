import { compareObject } from '../compare/compareObject';
import { parseComparisonSettings } from '../compare/settings';
import { refOf } from '../model/manifest';
import { Schema } from '../normalize/schema';

/** Compares two bodies with no schema. `manager` has written the live `spec`, key by key. */
export function compareFreeForm(
  desired,
  live,
  {
    kind = 'Widget',
    manager = 'kubectl-edit',
    settings = {},
    hashKey = undefined,
  } = {},
) {
  const keys = Object.keys(live.spec ?? {}).map(key => [`f:${key}`, {}]);
  const managedFields = live.spec && [
    {
      manager,
      operation: 'Update',
      fieldsV1: { 'f:spec': Object.fromEntries(keys) },
    },
  ];
  const complete = (body, metadata = {}) => ({
    apiVersion: 'v1',
    kind,
    ...body,
    metadata: { name: 'web', namespace: 'shop', ...body.metadata, ...metadata },
  });
  return compareObject(
    {
      resource: refOf(complete(desired)),
      desired: complete(desired),
      live: complete(live, { managedFields }),
      kind: { schema: Schema.FREE_FORM, scalable: false, minorVersion: 34 },
    },
    { settings: parseComparisonSettings(settings, 'settings'), hashKey },
  );
}
