about: A person replaced a claim with an empty folder.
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
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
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
      '[{"op":"replace","path":"/spec/template/spec/volumes/0","value":{"name":"data","emptyDir":{}}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: persistentVolumeClaim }
    - { kind: Deployment, name: web, field: emptyDir }
