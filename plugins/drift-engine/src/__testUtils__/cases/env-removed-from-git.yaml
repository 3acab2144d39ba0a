about: An env entry deployed from an earlier revision has since been removed from Git but is still live.
source: https://github.com/argoproj/argo-cd/issues/19032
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
          env:
          - {name: REGION, value: north}
apply: client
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
        containers:
        - name: app
          image: registry.example.com/app:1.0
          env:
          - {name: REGION, value: north}
          - {name: LEGACY_MODE, value: "true"}
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: LEGACY_MODE,
        live: { name: LEGACY_MODE, value: 'true' },
        manager: kubectl-client-side-apply,
      }
