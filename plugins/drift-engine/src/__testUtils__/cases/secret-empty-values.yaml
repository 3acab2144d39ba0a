about: Empty and null Secret values are stored as empty ones, and stringData wins over data.
git: |
  apiVersion: v1
  kind: Secret
  metadata:
    name: credentials
  data: {first: '', second: null, both: b2xk}
  stringData: {third: '', both: new}
apply: create
expect:
  sync: Synced
