about: Tolerations are one atomic list.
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
        tolerations: [{key: spot, operator: Exists}]
        containers:
        - name: app
          image: registry.example.com/app:1.0
apply: server
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/template/spec/tolerations/-","value":{"operator":"Exists"}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: tolerations,
        manager: kubectl-patch,
      }
