about: An operator puts its own item at the front of a map-type list and of a set-type list and adds a finalizer, while every item Git declares is intact.
source: https://github.com/argoproj/argo-cd/issues/12033
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: widgets.crd-keyed-lists-extended-by-operator.example.com
  spec:
    group: crd-keyed-lists-extended-by-operator.example.com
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
                zones:
                  type: array
                  x-kubernetes-list-type: set
                  items: {type: string}
                listeners:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      port: {type: integer}
git: |
  apiVersion: crd-keyed-lists-extended-by-operator.example.com/v1
  kind: Widget
  metadata:
    name: sample
  spec:
    zones: [east, west]
    listeners:
    - {name: http, port: 80}
    - {name: https, port: 443}
apply: server
then:
  - [
      patch,
      widgets.crd-keyed-lists-extended-by-operator.example.com/sample,
      --field-manager=widget-operator,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/listeners/0","value":{"name":"health","port":8081}},{"op":"add","path":"/spec/zones/0","value":"central"},{"op":"add","path":"/metadata/finalizers","value":["example.com/cleanup"]}]',
    ]
expect:
  sync: Synced
