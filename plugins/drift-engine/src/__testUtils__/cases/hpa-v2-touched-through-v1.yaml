about: A write through v1 puts the CPU metric last, which changes nothing.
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
    - type: Resource
      resource: {name: memory, target: {type: AverageValue, averageValue: 1024Mi}}
    behavior:
      scaleDown: {stabilizationWindowSeconds: 60}
apply: client
then:
  - [
      patch,
      horizontalpodautoscalers.v1.autoscaling/web,
      --field-manager=cost-operator,
      --type=merge,
      -p,
      '{"metadata":{"labels":{"seen":"yes"}}}',
    ]
expect:
  sync: Synced
