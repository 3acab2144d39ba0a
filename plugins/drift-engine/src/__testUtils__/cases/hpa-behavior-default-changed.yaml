about: A person changed one of the scaling rules that the server had filled in.
git: |
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 10
    behavior:
      scaleDown: {stabilizationWindowSeconds: 60}
apply: client
then:
  - [
      patch,
      hpa.v2.autoscaling/web,
      --type=json,
      -p,
      '[{"op":"replace","path":"/spec/behavior/scaleUp/policies/0/value","value":20}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: HorizontalPodAutoscaler,
        name: web,
        field: policies,
        manager: kubectl-patch,
      }
