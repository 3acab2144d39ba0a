about: Headless, selectorless, external and local-traffic Services each get other defaults.
git: |
  apiVersion: v1
  kind: Service
  metadata:
    name: headless
  spec:
    selector: {app: web}
    ports: [{port: 80}]
    clusterIP: None
  ---
  apiVersion: v1
  kind: Service
  metadata:
    name: manual
  spec: {clusterIP: None}
  ---
  apiVersion: v1
  kind: Service
  metadata:
    name: external
  spec: {type: ExternalName, externalName: db.example.com}
  ---
  apiVersion: v1
  kind: Service
  metadata:
    name: local
  spec:
    selector: {app: web}
    ports: [{port: 80}]
    type: LoadBalancer
    externalTrafficPolicy: Local
    sessionAffinity: ClientIP
    clusterIP: ''
apply: create
expect:
  sync: Synced
