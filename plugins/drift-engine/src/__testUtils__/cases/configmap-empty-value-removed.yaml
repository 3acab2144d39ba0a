about: A key with an empty value is still a file or a variable.
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data: {flag: '', constructor: x, __proto__: z}
apply: server
then:
  - [
      patch,
      configmap/settings,
      --type=json,
      -p,
      '[{"op":"remove","path":"/data/flag"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: ConfigMap, name: settings, field: flag, git: '' }
