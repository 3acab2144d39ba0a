import { getList, getString } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { degraded, healthy, progressing, type Health } from '../status';

export function ingressHealth(live: Manifest): Health {
  const addresses = getList(live, 'status', 'loadBalancer', 'ingress');
  if (addresses.length === 0) {
    return progressing('Waiting for a load balancer address');
  }
  const portError = addresses
    .flatMap(address => getList(address, 'ports'))
    .map(port => getString(port, 'error'))
    .find(Boolean);
  return portError
    ? degraded(`A port of the load balancer failed: ${portError}`)
    : healthy('A load balancer is assigned');
}

export function serviceHealth(live: Manifest): Health {
  return getString(live, 'spec', 'type') === 'LoadBalancer'
    ? ingressHealth(live)
    : healthy('The service needs no load balancer');
}
