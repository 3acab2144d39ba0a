about: A person adds an env entry next to one an injector added, and only the entry from the person is drift.
source: https://github.com/argoproj/argo-cd/issues/4537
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
  - [set, env, deployment/web, --containers=app, DEBUG=1]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: DEBUG,
        live: { name: DEBUG, value: '1' },
        manager: kubectl-set,
      }
