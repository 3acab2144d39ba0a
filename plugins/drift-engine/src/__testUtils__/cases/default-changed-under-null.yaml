about: Git leaves imagePullPolicy null and a person changed it away from the default, so ignoring nulls must not hide the change.
source: https://github.com/rancher/fleet/issues/5221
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
          imagePullPolicy: null
apply: client
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"replace","path":"/spec/template/spec/containers/0/imagePullPolicy","value":"Never"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: imagePullPolicy,
        live: Never,
        manager: kubectl-patch,
      }
