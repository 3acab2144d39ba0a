about: With no owners on record, an addition is drift of unknown cause.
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
then:
  - [
      patch,
      deployment/web,
      --type=merge,
      -p,
      '{"metadata":{"managedFields":[{}]}}',
    ]
  - [set, env, deployment/web, DEBUG=1]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: DEBUG, cause: unknown }
