about: A person added a container through k9s, and the whole container is one piece of drift however many defaults it gained.
source: https://github.com/fluxcd/kustomize-controller/issues/982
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
apply: server
then:
  - [
      patch,
      deployment/web,
      --field-manager=k9s,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/template/spec/containers/-","value":{"name":"debug","image":"registry.example.com/shell:1.0"}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: debug,
        live:
          {
            name: debug,
            image: 'registry.example.com/shell:1.0',
            imagePullPolicy: IfNotPresent,
            resources: {},
            terminationMessagePath: /dev/termination-log,
            terminationMessagePolicy: File,
          },
        manager: k9s,
      }
