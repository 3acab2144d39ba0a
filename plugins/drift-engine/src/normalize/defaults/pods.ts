import { type Json, get, getString } from '../../model/json';
import type { Default, DefaultsTable } from './types';

// The server stores a placeholder such as `${IMAGE}`, but finds no tag in it.
const REFERENCE = /^([\w.:[\]-]+\/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]*)?(@.+)?$/;

function pullPolicyFor(image = ''): string {
  if (!REFERENCE.test(image)) return 'IfNotPresent';
  const [name, digest] = image.split('@');
  const tag = /:([^:/]+)$/.exec(name)?.[1];
  return tag === 'latest' || (!tag && !digest) ? 'Always' : 'IfNotPresent';
}

// The policy follows the image that the server saw first, which may be either side's.
function pullPolicy(imageField: string, policyField: string): Default {
  return ({ declared, live }) => {
    const forLiveImage = pullPolicyFor(getString(live, imageField));
    return live[policyField] === forLiveImage
      ? forLiveImage
      : pullPolicyFor(getString(declared, imageField));
  };
}

function usesHostNetwork(object: Json): boolean {
  return [
    ['spec'],
    ['spec', 'template', 'spec'],
    ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
  ].some(podSpec => get(object, ...podSpec, 'hostNetwork') === true);
}

const container = {
  imagePullPolicy: pullPolicy('image', 'imagePullPolicy'),
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
};

const fileMode = { defaultMode: 0o644 };

export const podDefaults: DefaultsTable = {
  PodSpec: {
    dnsPolicy: 'ClusterFirst',
    enableServiceLinks: true,
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    terminationGracePeriodSeconds: 30,
  },
  Container: container,
  EphemeralContainer: container,
  ContainerPort: {
    protocol: 'TCP',
    hostPort: ({ declared, liveObject }) =>
      usesHostNetwork(liveObject) ? declared.containerPort : undefined,
  },
  ResourceRequirements: {
    requests: ({ declared, liveObject }) =>
      liveObject.kind === 'Pod' ? declared.limits : undefined,
  },
  SecurityContext: { procMount: 'Default' },
  Probe: {
    failureThreshold: 3,
    periodSeconds: 10,
    successThreshold: 1,
    timeoutSeconds: 1,
  },
  HTTPGetAction: { path: '/', scheme: 'HTTP' },
  ObjectFieldSelector: { apiVersion: 'v1' },
  ResourceFieldSelector: { divisor: '0' },
  FileKeySelector: { optional: false },
  Volume: {
    emptyDir: ({ declared }) =>
      Object.keys(declared).some(key => key !== 'name' && declared[key])
        ? undefined
        : {},
  },
  ConfigMapVolumeSource: fileMode,
  DownwardAPIVolumeSource: fileMode,
  ProjectedVolumeSource: fileMode,
  SecretVolumeSource: fileMode,
  ServiceAccountTokenProjection: { expirationSeconds: 3600 },
  ImageVolumeSource: { pullPolicy: pullPolicy('reference', 'pullPolicy') },
};
