about: Naming one scaling rule makes the server fill in all the others.
git: |
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 10
    behavior:
      scaleUp:
        policies: [{type: Pods, value: 2, periodSeconds: 60}]
apply: create
expect:
  sync: Synced
