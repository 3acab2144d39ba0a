about: The server derives default limits and requests from the bounds, inside an atomic list.
git: |
  apiVersion: v1
  kind: LimitRange
  metadata:
    name: team
  spec:
    limits:
    - type: Container
      max: {cpu: 2, memory: 1024Mi}
      min: {cpu: 0.1, ephemeral-storage: 1Mi}
      default: {cpu: 1}
    - type: PersistentVolumeClaim
      max: {storage: 10Gi}
apply: server
expect:
  sync: Synced
