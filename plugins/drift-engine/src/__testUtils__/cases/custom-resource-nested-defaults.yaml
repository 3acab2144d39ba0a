about: A default that is a list gets the defaults of its own items, inside an atomic list.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: routes.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Route, plural: routes}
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
  kind: Route
  metadata:
    name: web
  spec:
    rules: [{name: a}, {name: b, matches: [{path: {value: /b}}]}]
apply: server
expect:
  sync: Synced
