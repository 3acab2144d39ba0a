about: The object was created without a last-applied annotation and a key was later removed from Git, so only managedFields shows where the leftover came from.
source: https://github.com/kubernetes/kubernetes/issues/36620
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    colour: red
apply: create
deployed: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    colour: red
    retired: old
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ConfigMap,
        name: settings,
        field: retired,
        live: old,
        manager: kubectl-create,
      }
