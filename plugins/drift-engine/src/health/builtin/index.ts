import type { Rules } from '../status';
import { autoscalerHealth, disruptionBudgetHealth } from './availability';
import { CLUSTER_RULES } from './cluster';
import { deploymentHealth } from './deployment';
import { cronJobHealth, jobHealth } from './jobs';
import { ingressHealth, serviceHealth } from './loadBalancers';
import { podHealth } from './pod';
import {
  daemonSetHealth,
  replicaSetHealth,
  statefulSetHealth,
} from './podSets';

export const BUILTIN_RULES: Rules = {
  Pod: podHealth,
  ReplicationController: replicaSetHealth,
  Service: serviceHealth,
  'apps/DaemonSet': daemonSetHealth,
  'apps/Deployment': deploymentHealth,
  'apps/ReplicaSet': replicaSetHealth,
  'apps/StatefulSet': statefulSetHealth,
  'autoscaling/HorizontalPodAutoscaler': autoscalerHealth,
  'batch/CronJob': cronJobHealth,
  'batch/Job': jobHealth,
  'extensions/Ingress': ingressHealth,
  'networking.k8s.io/Ingress': ingressHealth,
  'policy/PodDisruptionBudget': disruptionBudgetHealth,
  ...CLUSTER_RULES,
};

// Listed in full, since custom resources such as Gateways also end in k8s.io.
const DOTTED_GROUPS =
  /^(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|internal\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io$/;

export function isBuiltinGroup(group: string): boolean {
  // The group of a custom resource must hold a dot.
  return !group.includes('.') || DOTTED_GROUPS.test(group);
}
