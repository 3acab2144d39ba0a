about: A literal password is hidden on both sides.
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
          env: [{name: DB_PASSWORD, value: sample-alder-11}]
apply: server
then:
  - [
      set,
      env,
      deployment/web,
      DB_PASSWORD=sample-birch-22,
      API_TOKEN=sample-cedar-33,
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: DB_PASSWORD }
    - { kind: Deployment, name: web, field: API_TOKEN }
  never: [sample-alder-11, sample-birch-22, sample-cedar-33]
