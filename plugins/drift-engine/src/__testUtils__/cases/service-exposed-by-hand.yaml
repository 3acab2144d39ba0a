about: The node port and policies that come with a new type are not findings of their own.
git: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80}]
apply: client
then:
  - [patch, service/web, --type=merge, -p, '{"spec":{"type":"LoadBalancer"}}']
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Service,
        name: web,
        field: type,
        live: LoadBalancer,
        manager: kubectl-patch,
      }
