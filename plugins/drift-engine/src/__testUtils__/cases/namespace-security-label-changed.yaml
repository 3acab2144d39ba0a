about: A person lowered the Pod Security level of a namespace.
git: |
  apiVersion: v1
  kind: Namespace
  metadata:
    name: guarded
    labels: {pod-security.kubernetes.io/enforce: restricted}
apply: create
then:
  - [
      label,
      namespace/guarded,
      --overwrite,
      pod-security.kubernetes.io/enforce=privileged,
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Namespace,
        name: guarded,
        field: pod-security.kubernetes.io/enforce,
        git: restricted,
        live: privileged,
        manager: kubectl-label,
      }
