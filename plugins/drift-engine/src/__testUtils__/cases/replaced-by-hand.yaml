about: A kubectl replace, simulated by the equivalent patch, wipes the last-applied annotation while changing, dropping and adding a key.
source: https://github.com/fluxcd/kustomize-controller/issues/558
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    colour: red
    shape: round
    size: small
apply: client
then:
  - [
      patch,
      configmap/settings,
      --field-manager=kubectl-replace,
      --type=json,
      -p,
      '[{"op":"remove","path":"/metadata/annotations"},{"op":"replace","path":"/data","value":{"colour":"blue","size":"small","weight":"heavy"}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ConfigMap,
        name: settings,
        field: colour,
        git: red,
        live: blue,
        manager: kubectl-replace,
      }
    - { kind: ConfigMap, name: settings, field: shape, git: round }
    - {
        kind: ConfigMap,
        name: settings,
        field: weight,
        live: heavy,
        manager: kubectl-replace,
      }
