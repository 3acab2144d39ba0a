about: The later of two env entries with one name, the one that takes effect, was changed by hand.
source: https://github.com/argoproj/argo-cd/issues/18402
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
          - {name: LOG_LEVEL, value: info}
          - {name: REGION, value: north}
          - {name: LOG_LEVEL, value: warn}
apply: client
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"replace","path":"/spec/template/spec/containers/0/env/2/value","value":"debug"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: value,
        git: warn,
        live: debug,
        manager: kubectl-patch,
      }
