about: Git used to set a non-default grace period and no longer does, so the old value is a leftover and not a server default.
source: https://github.com/argoproj/argo-cd/issues/23845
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
apply: server
deployed: |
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
        terminationGracePeriodSeconds: 120
        containers:
        - name: app
          image: registry.example.com/app:1.0
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: terminationGracePeriodSeconds,
        live: 120,
        manager: gitops,
      }
