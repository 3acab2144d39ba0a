about: An injector puts a container and an env entry ahead of those from Git and adds a volume and an annotation, and additions by a controller are not drift.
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
          env:
          - {name: REGION, value: north}
apply: client
then:
  - [
      patch,
      deployment/web,
      --field-manager=istio-injector,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/template/spec/containers/0/env/0","value":{"name":"MESH_ID","value":"main"}},{"op":"add","path":"/spec/template/spec/containers/0","value":{"name":"proxy","image":"registry.example.com/proxy:2.1"}},{"op":"add","path":"/spec/template/spec/volumes","value":[{"name":"proxy-state","emptyDir":{}}]},{"op":"add","path":"/spec/template/metadata/annotations","value":{"mesh.example.com/injected":"true"}}]',
    ]
expect:
  sync: Synced
