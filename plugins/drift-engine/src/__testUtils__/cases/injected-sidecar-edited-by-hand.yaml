about: The sidecar belongs to its injector, but the image and variable that a person set in it do not.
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
  - [
      patch,
      deployment/web,
      --field-manager=mesh-injector,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/template/spec/containers/-","value":{"name":"proxy","image":"registry.example.com/proxy:2.1","env":[{"name":"LOG","value":"info"}]}}]',
    ]
  - [set, image, deployment/web, 'proxy=registry.example.com/proxy:debug']
  - [set, env, deployment/web, -c, proxy, TRACE=1]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: image,
        live: 'registry.example.com/proxy:debug',
        manager: kubectl-set,
      }
    - { kind: Deployment, name: web, field: TRACE, manager: kubectl-set }
