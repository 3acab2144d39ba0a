about: Scaling down was turned off through v2 on an autoscaler that Git declares in v1.
git: |
  apiVersion: autoscaling/v1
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
      horizontalpodautoscalers.v2.autoscaling/web,
      --type=merge,
      -p,
      '{"spec":{"behavior":{"scaleDown":{"selectPolicy":"Disabled"}}}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: HorizontalPodAutoscaler,
        name: web,
        field: autoscaling.alpha.kubernetes.io/behavior,
        manager: kubectl-patch,
      }
