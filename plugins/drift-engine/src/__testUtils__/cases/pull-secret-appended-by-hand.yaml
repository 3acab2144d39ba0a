about: What a controller may append to a list without keys is drift if a person appends it.
git: |
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: builder
  imagePullSecrets:
  - name: team-registry
apply: client
then:
  - [
      patch,
      serviceaccount/builder,
      --type=json,
      -p,
      '[{"op":"add","path":"/imagePullSecrets/-","value":{"name":"mine"}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: ServiceAccount, name: builder, field: imagePullSecrets }
