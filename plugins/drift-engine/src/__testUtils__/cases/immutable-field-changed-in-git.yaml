about: Git asks for a larger claim template, which the server would refuse to apply, and that is drift to report and not an error to swallow.
source: https://github.com/argoproj/argo-cd/issues/28722
git: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: db
  spec:
    serviceName: db
    selector:
      matchLabels: {app: db}
    template:
      metadata:
        labels: {app: db}
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
    volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
apply: server
deployed: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: db
  spec:
    serviceName: db
    selector:
      matchLabels: {app: db}
    template:
      metadata:
        labels: {app: db}
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
    volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
expect:
  sync: OutOfSync
  drift:
    - {
        kind: StatefulSet,
        name: db,
        field: storage,
        git: 20Gi,
        live: 10Gi,
        manager: gitops,
      }
