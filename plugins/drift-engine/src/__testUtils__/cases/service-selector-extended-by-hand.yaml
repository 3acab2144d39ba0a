about: A selector is owned as a whole, and one more key takes pods out of the Service.
git: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80}]
apply: server
then:
  - [
      patch,
      service/web,
      --type=merge,
      -p,
      '{"spec":{"selector":{"track":"canary"}}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Service,
        name: web,
        field: track,
        live: canary,
        manager: kubectl-patch,
      }
