about: The pull policy stays that of the first image, and is no second finding.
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
  - [set, image, deployment/web, 'app=registry.example.com/app:latest']
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: image,
        live: 'registry.example.com/app:latest',
      }
