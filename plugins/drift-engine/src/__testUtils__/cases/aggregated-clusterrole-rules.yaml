about: Git leaves rules empty on an aggregated ClusterRole and the aggregation controller fills them in, which is how the feature works.
source: https://github.com/argoproj/argo-cd/issues/2382
git: |
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: aggregated-clusterrole-rules
  aggregationRule:
    clusterRoleSelectors:
    - matchLabels: {example.com/aggregated-clusterrole-rules: "true"}
  rules: []
apply: client
then:
  - [
      patch,
      clusterrole/aggregated-clusterrole-rules,
      --field-manager=clusterrole-aggregation-controller,
      --type=merge,
      -p,
      '{"rules":[{"apiGroups":[""],"resources":["configmaps"],"verbs":["get","list"]}]}',
    ]
expect:
  sync: Synced
