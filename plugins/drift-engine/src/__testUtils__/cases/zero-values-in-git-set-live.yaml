about: Git declares false, zero and an empty string in fields the server omits when empty, and a person set each to something else.
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    minReadySeconds: 0
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        hostIPC: false
        containers:
        - name: app
          image: registry.example.com/app:1.0
          env:
          - {name: SUFFIX, value: ""}
apply: client
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/minReadySeconds","value":20},{"op":"add","path":"/spec/template/spec/hostIPC","value":true},{"op":"add","path":"/spec/template/spec/containers/0/env/0/value","value":"beta"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: minReadySeconds,
        git: 0,
        live: 20,
        manager: kubectl-patch,
      }
    - {
        kind: Deployment,
        name: web,
        field: hostIPC,
        git: false,
        live: true,
        manager: kubectl-patch,
      }
    - {
        kind: Deployment,
        name: web,
        field: value,
        git: '',
        live: beta,
        manager: kubectl-patch,
      }
