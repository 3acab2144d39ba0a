about: The same arguments in another order mean something else, so the list has drifted.
source: https://github.com/dag-andersen/argocd-diff-preview/issues/69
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
          args: [copy, primary, standby]
apply: client
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"replace","path":"/spec/template/spec/containers/0/args","value":["copy","standby","primary"]}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: args,
        git: [copy, primary, standby],
        live: [copy, standby, primary],
        manager: kubectl-patch,
      }
