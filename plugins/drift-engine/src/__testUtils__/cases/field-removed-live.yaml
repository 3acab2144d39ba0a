about: A person deleted a memory limit that Git declares, and no manager is recorded because removals leave no trace in managedFields.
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
          resources:
            limits: {cpu: 500m, memory: 256Mi}
apply: server
then:
  - [
      patch,
      deployment/web,
      --field-manager=kubectl-edit,
      --type=json,
      -p,
      '[{"op":"remove","path":"/spec/template/spec/containers/0/resources/limits/memory"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: memory, git: 256Mi }
