about: Deployers track objects by their own labels, so the same key in a pod template is a leftover.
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
deployed: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web, app.kubernetes.io/instance: web}
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
apply: server
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: app.kubernetes.io/instance,
        live: web,
      }
