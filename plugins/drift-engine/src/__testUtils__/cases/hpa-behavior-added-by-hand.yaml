about: One rule added by hand is one finding, whatever defaults came with it.
git: |
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 10
apply: server
then:
  - [
      patch,
      hpa.v2.autoscaling/web,
      --type=merge,
      -p,
      '{"spec":{"behavior":{"scaleDown":{"stabilizationWindowSeconds":900}}}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: HorizontalPodAutoscaler,
        name: web,
        field: stabilizationWindowSeconds,
        live: 900,
        manager: kubectl-patch,
      }
