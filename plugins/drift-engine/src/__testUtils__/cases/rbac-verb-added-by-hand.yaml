about: A verb was appended to a Role rule, and a live list that merely contains the one from Git is not equal to it.
git: |
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    name: reader
  rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list]
apply: client
then:
  - [
      patch,
      role/reader,
      --type=json,
      -p,
      '[{"op":"add","path":"/rules/0/verbs/-","value":"delete"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Role,
        name: reader,
        field: verbs,
        git: [get, list],
        live: [get, list, delete],
        manager: kubectl-patch,
      }
