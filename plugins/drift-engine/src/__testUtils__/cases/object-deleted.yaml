about: A ConfigMap from Git was deleted, and a ServiceAccount with the same name must not be mistaken for it.
source: https://github.com/helmwave/helmwave/issues/466
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    colour: red
  ---
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: settings
apply: client
then:
  - [delete, configmap/settings]
expect:
  sync: OutOfSync
  drift:
    - { kind: ConfigMap, name: settings, missing: true }
