about: An empty selector covers every pod, and no selector covers none.
git: |
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: web
  spec:
    maxUnavailable: 0
    selector: {}
apply: server
then:
  - [
      patch,
      pdb/web,
      --type=json,
      -p,
      '[{"op":"remove","path":"/spec/selector"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: PodDisruptionBudget, name: web, field: selector }
