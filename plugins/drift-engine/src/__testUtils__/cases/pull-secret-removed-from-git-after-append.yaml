about: Git has dropped an item from a list that a controller has appended to, and that is not deployed yet.
git: |
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: builder
  imagePullSecrets:
  - name: team
deployed: |
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: builder
  imagePullSecrets:
  - name: team
  - name: old
apply: client
then:
  - [
      'patch',
      'serviceaccount/builder',
      '--field-manager=openshift-controller-manager',
      '--type=merge',
      '-p',
      '{"imagePullSecrets":[{"name":"team"},{"name":"old"},{"name":"dockercfg"}]}',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: ServiceAccount, name: builder, field: imagePullSecrets }
