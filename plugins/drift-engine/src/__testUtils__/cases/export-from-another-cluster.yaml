about: An export carries a status, a uid and stamps that say nothing about intent.
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    uid: 0b9c1e52-58a4-4d0c-9a52-7b1f0c3c1a11
    resourceVersion: '4711'
    generation: 9
    creationTimestamp: '2024-01-01T00:00:00Z'
    annotations: {deployment.kubernetes.io/revision: '9', kubectl.kubernetes.io/last-applied-configuration: '{}'}
    managedFields: [{manager: old, operation: Update}]
  spec:
    progressDeadlineSeconds: 600
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        creationTimestamp: null
        labels: {app: web}
      spec:
        securityContext: {}
        containers:
        - name: app
          image: registry.example.com/app:1.0
          resources: {}
  status: {replicas: 3, observedGeneration: 9}
deployed: |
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
expect:
  sync: Synced
