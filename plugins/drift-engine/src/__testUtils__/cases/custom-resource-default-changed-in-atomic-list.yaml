about: A person changed a defaulted weight in a list that is owned as a whole.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: lanes.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Lane, plural: lanes}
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
                rules:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      weight: {type: integer, default: 1}
                      matches:
                        type: array
                        default: [{path: {value: /}}]
                        items:
                          type: object
                          properties:
                            path:
                              type: object
                              properties:
                                type: {type: string, default: Prefix}
                                value: {type: string}
git: |
  apiVersion: example.com/v1
  kind: Lane
  metadata:
    name: web
  spec:
    rules: [{name: a}, {name: b}]
apply: client
then:
  - [
      patch,
      lane/web,
      --type=json,
      -p,
      '[{"op":"replace","path":"/spec/rules/1/weight","value":0}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Lane, name: web, field: weight, live: 0, manager: kubectl-patch }
