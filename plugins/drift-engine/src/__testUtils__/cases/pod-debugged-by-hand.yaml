about: A debug container stays in the Pod for good.
git: |
  apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    containers: [{name: app, image: 'registry.example.com/app:1.0'}]
apply: client
then:
  - [
      patch,
      pod/web,
      --field-manager=kubectl-debug,
      --type=merge,
      -p,
      '{"spec":{"ephemeralContainers":[{"name":"debugger","image":"busybox"}]}}',
      --subresource=ephemeralcontainers,
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Pod, name: web, field: debugger, manager: kubectl-debug }
