about: The later source wins for a name that both have.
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
          envFrom: [{configMapRef: {name: base}}, {configMapRef: {name: local}}]
apply: server
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"move","from":"/spec/template/spec/containers/0/envFrom/0","path":"/spec/template/spec/containers/0/envFrom/1"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: envFrom, manager: kubectl-patch }
