import {
  createApiFactory,
  discoveryApiRef,
  fetchApiRef,
} from '@backstage/core-plugin-api';
import { driftApiRef } from './DriftApi';
import { DriftClient } from './DriftClient';

export const driftApiFactory = createApiFactory({
  api: driftApiRef,
  deps: { discoveryApi: discoveryApiRef, fetchApi: fetchApiRef },
  factory: apis => new DriftClient(apis),
});
