about: A person who adds a finalizer does not become the object's controller.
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
apply: client
then:
  - [
      patch,
      deployment/web,
      --type=merge,
      -p,
      '{"metadata":{"finalizers":["example.com/keep"]}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: example.com/keep,
        manager: kubectl-patch,
      }
