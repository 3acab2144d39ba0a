about: An old client changed the CPU target through v1.
git: |
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 10
    metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
apply: server
then:
  - [
      patch,
      horizontalpodautoscalers.v1.autoscaling/web,
      --type=merge,
      -p,
      '{"spec":{"targetCPUUtilizationPercentage":90}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: HorizontalPodAutoscaler,
        name: web,
        field: averageUtilization,
        git: 60,
        live: 90,
        manager: kubectl-patch,
      }
