about: A person lowered a default request that the server had derived.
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
apply: create
then:
  - [
      patch,
      limitrange/team,
      --type=json,
      -p,
      '[{"op":"replace","path":"/spec/limits/0/defaultRequest/cpu","value":"200m"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: LimitRange,
        name: team,
        field: cpu,
        live: 200m,
        manager: kubectl-patch,
      }
