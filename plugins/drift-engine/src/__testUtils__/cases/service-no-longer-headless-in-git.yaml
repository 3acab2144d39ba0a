about: None is never an assigned address, so it is left over from an earlier revision.
git: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80}]
deployed: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80}]
    clusterIP: None
apply: create
expect:
  sync: OutOfSync
  drift:
    - { kind: Service, name: web, field: clusterIP, live: None }
