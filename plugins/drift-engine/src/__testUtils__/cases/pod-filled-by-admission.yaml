about: Admission gives a Pod resources, a priority, and the overhead and scheduling of its runtime class.
setup: |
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
  ---
  apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata:
    name: sandboxed
  handler: runsc
  overhead: {podFixed: {cpu: 100m}}
  scheduling:
    nodeSelector: {sandbox: 'true'}
    tolerations: [{key: sandbox, operator: Exists, effect: NoSchedule}]
git: |
  apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    runtimeClassName: sandboxed
    nodeSelector: {disk: ssd}
    tolerations: [{key: spot, operator: Exists}]
    containers: [{name: app, image: 'registry.example.com/app:1.0'}]
apply: server
expect:
  sync: Synced
