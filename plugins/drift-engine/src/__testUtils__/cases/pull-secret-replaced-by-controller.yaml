about: A controller that drops a declared item does more than append.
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
      --field-manager=openshift-controller-manager,
      --type=merge,
      -p,
      '{"imagePullSecrets":[{"name":"a"},{"name":"b"}]}',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: ServiceAccount, name: builder, field: imagePullSecrets }
