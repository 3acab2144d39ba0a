about: A person gave another user the role.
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
apply: client
then:
  - [set, subject, rolebinding/readers, --user=eve]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: RoleBinding,
        name: readers,
        field: subjects,
        manager: kubectl-set,
      }
