about: A label that is not Rancher's own is a person's, though the same name writes the status.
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
      --field-manager=rancher,
      --subresource=status,
      --type=merge,
      -p,
      '{"status":{"replicas":2}}',
    ]
  - [label, deployment/web, debug=yes, --field-manager=rancher]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: debug, manager: rancher }
