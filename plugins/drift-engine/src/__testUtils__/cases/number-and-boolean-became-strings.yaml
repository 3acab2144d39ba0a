about: In a free-form custom resource the server keeps types as given, so a number and a boolean turned into look-alike strings are drift.
source: https://github.com/kubernetes-sigs/kustomize/issues/3412
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: widgets.number-and-boolean-became-strings.example.com
  spec:
    group: number-and-boolean-became-strings.example.com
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
              x-kubernetes-preserve-unknown-fields: true
git: |
  apiVersion: number-and-boolean-became-strings.example.com/v1
  kind: Widget
  metadata:
    name: sample
  spec:
    port: 8080
    enabled: false
apply: client
then:
  - [
      patch,
      widgets.number-and-boolean-became-strings.example.com/sample,
      --type=merge,
      -p,
      '{"spec":{"port":"8080","enabled":"false"}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Widget,
        name: sample,
        field: port,
        git: 8080,
        live: '8080',
        manager: kubectl-patch,
      }
    - {
        kind: Widget,
        name: sample,
        field: enabled,
        git: false,
        live: 'false',
        manager: kubectl-patch,
      }
