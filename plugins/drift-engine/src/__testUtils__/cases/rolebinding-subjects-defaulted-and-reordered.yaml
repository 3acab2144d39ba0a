about: The server fills in API groups, and the order of subjects means nothing.
git: |
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: readers
  roleRef: {apiGroup: '', kind: ClusterRole, name: view}
  subjects:
  - {kind: User, name: ada}
  - {kind: Group, name: ops, apiGroup: ''}
  - {kind: ServiceAccount, name: web, apiGroup: ''}
apply: create
then:
  - [
      patch,
      rolebinding/readers,
      --type=json,
      -p,
      '[{"op":"move","from":"/subjects/0","path":"/subjects/2"}]',
    ]
expect:
  sync: Synced
