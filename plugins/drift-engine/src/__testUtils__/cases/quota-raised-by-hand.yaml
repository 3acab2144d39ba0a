about: One amount was raised; the others differ only in spelling.
git: |
  apiVersion: v1
  kind: ResourceQuota
  metadata:
    name: team
  spec:
    hard: {pods: 1000, requests.cpu: 1500m, limits.cpu: 2.0, requests.memory: 0.5Gi, services.nodeports: 0}
apply: client
then:
  - [
      patch,
      quota/team,
      --type=merge,
      -p,
      '{"spec":{"hard":{"limits.cpu":"8"}}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ResourceQuota,
        name: team,
        field: limits.cpu,
        live: '8',
        manager: kubectl-patch,
      }
