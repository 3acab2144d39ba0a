about: A person adds a variable in Rancher's web pages, and the write is recorded under Rancher's name, though its controllers never touch a container.
source: https://github.com/rancher/fleet/issues/5075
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
      --field-manager=rancher,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/template/spec/containers/0/env","value":[{"name":"SKIP_CHECKS","value":"yes"}]}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: SKIP_CHECKS, manager: rancher }
