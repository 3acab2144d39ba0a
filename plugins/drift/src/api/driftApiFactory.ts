import {
  createApiFactory,
  discoveryApiRef,
  fetchApiRef,
} from '@backstage/core-plugin-api';
import { driftApiRef } from './DriftApi';
import { createClient } from './createClient';

export const driftApiFactory = createApiFactory({
  api: driftApiRef,
  deps: { discoveryApi: discoveryApiRef, fetchApi: fetchApiRef },
  factory: createClient,
});
