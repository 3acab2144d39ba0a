about: An object whose kind the cluster lacks is missing, and the others are compared.
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data: {mode: fast}
  ---
  apiVersion: absent.example.com/v1
  kind: Widget
  metadata:
    name: web
  ---
  apiVersion: policy/v1beta1
  kind: PodSecurityPolicy
  metadata:
    name: web
deployed: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data: {mode: fast}
apply: client
expect:
  sync: OutOfSync
  drift:
    - { kind: Widget, name: web, missing: true }
    - { kind: PodSecurityPolicy, name: web, missing: true }
