about: A variable expands only those before it.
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
          env: [{name: HOST, value: db}, {name: URL, value: 'http://$(HOST)'}]
apply: client
then:
  - [
      patch,
      deployment/web,
      --type=json,
      -p,
      '[{"op":"move","from":"/spec/template/spec/containers/0/env/0","path":"/spec/template/spec/containers/0/env/1"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: env,
        git: [HOST, URL],
        live: [URL, HOST],
      }
