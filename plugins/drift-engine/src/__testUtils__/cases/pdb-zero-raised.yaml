about: A budget of zero is a declared value.
git: |
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: web
  spec:
    maxUnavailable: 0
    selector: {matchLabels: {app: web}}
apply: client
then:
  - [patch, pdb/web, --type=merge, -p, '{"spec":{"maxUnavailable":"50%"}}']
expect:
  sync: OutOfSync
  drift:
    - {
        kind: PodDisruptionBudget,
        name: web,
        field: maxUnavailable,
        git: 0,
        live: 50%,
        manager: kubectl-patch,
      }
