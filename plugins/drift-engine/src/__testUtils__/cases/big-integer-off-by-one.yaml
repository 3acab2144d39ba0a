about: Two 64-bit integers that collapse to the same floating-point number are still different values.
source: https://github.com/argoproj/argo-cd/issues/6397
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: widgets.big-integer-off-by-one.example.com
  spec:
    group: big-integer-off-by-one.example.com
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                offset: {type: integer, format: int64}
git: |
  apiVersion: big-integer-off-by-one.example.com/v1
  kind: Widget
  metadata:
    name: sample
  spec:
    offset: 9007199254740993
apply: server
then:
  - [
      patch,
      widgets.big-integer-off-by-one.example.com/sample,
      --type=merge,
      -p,
      '{"spec":{"offset":9007199254740992}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Widget,
        name: sample,
        field: offset,
        git: 9007199254740993,
        live: 9007199254740992,
        manager: kubectl-patch,
      }
