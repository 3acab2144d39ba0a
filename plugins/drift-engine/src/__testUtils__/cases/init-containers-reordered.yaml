about: Init containers run in list order, so swapping two is drift although each is unchanged and managedFields records no one for the swap.
source: https://github.com/pelotech/foundation/pull/151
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
        initContainers:
        - {name: backup, image: "registry.example.com/backup:1.0"}
        - {name: migrate, image: "registry.example.com/migrate:1.0"}
        containers:
        - name: app
          image: registry.example.com/app:1.0
apply: server
then:
  - [
      patch,
      deployment/web,
      --field-manager=kubectl-edit,
      --type=json,
      -p,
      '[{"op":"move","from":"/spec/template/spec/initContainers/1","path":"/spec/template/spec/initContainers/0"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: initContainers,
        git: [backup, migrate],
        live: [migrate, backup],
      }
