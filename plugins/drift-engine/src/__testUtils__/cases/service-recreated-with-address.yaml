about: Git declares a headless Service, but the live one has an address.
git: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80}]
    clusterIP: None
deployed: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80}]
apply: client
expect:
  sync: OutOfSync
  drift:
    - { kind: Service, name: web, field: clusterIP, git: None }
