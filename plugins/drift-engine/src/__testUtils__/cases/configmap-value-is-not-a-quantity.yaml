about: ConfigMap values are plain strings even under keys named cpu and memory, so equal-looking amounts spelled differently are drift.
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    cpu: 1000m
    memory: 1024Mi
    version: "1.10"
apply: client
then:
  - [
      patch,
      configmap/settings,
      --type=merge,
      -p,
      '{"data":{"cpu":"1","memory":"1Gi","version":"1.1"}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ConfigMap,
        name: settings,
        field: cpu,
        git: 1000m,
        live: '1',
        manager: kubectl-patch,
      }
    - {
        kind: ConfigMap,
        name: settings,
        field: memory,
        git: 1024Mi,
        live: 1Gi,
        manager: kubectl-patch,
      }
    - {
        kind: ConfigMap,
        name: settings,
        field: version,
        git: '1.10',
        live: '1.1',
        manager: kubectl-patch,
      }
