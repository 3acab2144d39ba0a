about: An HPA for a StatefulSet of the same name does not excuse the Deployment.
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    replicas: 2
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
  ---
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}
    maxReplicas: 10
apply: server
then:
  - [scale, deployment/web, --replicas=5]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: replicas, git: 2, live: 5 }
