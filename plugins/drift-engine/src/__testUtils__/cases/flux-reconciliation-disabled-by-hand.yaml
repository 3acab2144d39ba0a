about: An annotation that stops Flux is no tracking annotation.
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data: {mode: fast}
apply: server
then:
  - [
      annotate,
      configmap/settings,
      kustomize.toolkit.fluxcd.io/reconcile=disabled,
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ConfigMap,
        name: settings,
        field: kustomize.toolkit.fluxcd.io/reconcile,
        live: disabled,
        manager: kubectl-annotate,
      }
