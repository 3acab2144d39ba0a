about: Changing the type also clears the node port that Git declares.
git: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80, nodePort: 30007}]
    type: NodePort
apply: server
then:
  - [patch, service/web, --type=merge, -p, '{"spec":{"type":"ClusterIP"}}']
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Service,
        name: web,
        field: type,
        git: NodePort,
        live: ClusterIP,
        manager: kubectl-patch,
      }
    - { kind: Service, name: web, field: nodePort, git: 30007 }
