about: A person adds a variable in a web console, so the manager is the first word of the browser's user agent.
source: https://github.com/argoproj-labs/argocd-operator/issues/292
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
      --field-manager=Mozilla,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/template/spec/containers/0/env","value":[{"name":"SKIP_CHECKS","value":"yes"}]}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: SKIP_CHECKS, manager: Mozilla }
