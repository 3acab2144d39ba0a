about: The server accepts and drops a field whose feature is off.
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
        hostnameOverride: web.example.com
        containers:
        - name: app
          image: registry.example.com/app:1.0
apply: server
expect:
  sync: Synced
  notCompared: [Deployment web]
