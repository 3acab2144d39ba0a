about: Git leaves replicas to the default and no HPA exists, so a person scaling the Deployment is drift.
source: https://github.com/argoproj/argo-cd/issues/19548
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
apply: client
then:
  - [scale, deployment/web, --replicas=4]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: replicas,
        live: 4,
        manager: kubectl,
      }
