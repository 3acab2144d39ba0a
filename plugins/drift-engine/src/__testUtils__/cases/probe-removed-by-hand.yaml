about: A probe goes as one finding.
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
          livenessProbe: {httpGet: {port: 8080}, initialDelaySeconds: 5}
apply: client
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"remove","path":"/spec/template/spec/containers/0/livenessProbe"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: livenessProbe, cause: live-edit }
