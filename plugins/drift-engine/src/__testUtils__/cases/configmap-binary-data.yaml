about: Base64 is compared by its bytes, so line breaks in it do not count.
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  binaryData:
    same: |
      AAEC
      AwQF
    other: AAEC
    empty: ''
apply: client
then:
  - [
      patch,
      configmap/settings,
      --type=merge,
      -p,
      '{"binaryData":{"other":"AAED"}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ConfigMap,
        name: settings,
        field: other,
        git: AAEC,
        live: AAED,
        manager: kubectl-patch,
      }
