about: After managedFields is reset the server stops recording updates, so a changed declared field is drift with no manager.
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
  - [
      patch,
      deployment/web,
      --type=merge,
      -p,
      '{"metadata":{"managedFields":[{}]}}',
    ]
  - [set, image, deployment/web, 'app=registry.example.com/app:1.1']
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: image,
        git: 'registry.example.com/app:1.0',
        live: 'registry.example.com/app:1.1',
      }
