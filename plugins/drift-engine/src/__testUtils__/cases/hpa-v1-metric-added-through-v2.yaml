about: A metric added through v2 shows in v1 only as an annotation, and its writer is recorded in v2 fields.
git: |
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 10
    targetCPUUtilizationPercentage: 60
apply: client
then:
  - [
      patch,
      horizontalpodautoscalers.v2.autoscaling/web,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/metrics/-","value":{"type":"Resource","resource":{"name":"memory","target":{"type":"AverageValue","averageValue":"1Gi"}}}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: HorizontalPodAutoscaler,
        name: web,
        field: autoscaling.alpha.kubernetes.io/metrics,
        manager: kubectl-patch,
      }
