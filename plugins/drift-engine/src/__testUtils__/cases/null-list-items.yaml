about: A template that renders an empty list item gets the zero value of its type.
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
        imagePullSecrets: [null]
        containers:
        - name: app
          image: registry.example.com/app:1.0
          args: [serve, null]
apply: create
expect:
  sync: Synced
