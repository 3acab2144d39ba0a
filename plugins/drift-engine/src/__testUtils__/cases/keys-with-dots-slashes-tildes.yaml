about: Map keys that look like path syntax are changed, while look-alike neighbours stay the same, and each must be reported under its literal key.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: widgets.keys-with-dots-slashes-tildes.example.com
  spec:
    group: keys-with-dots-slashes-tildes.example.com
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
  apiVersion: keys-with-dots-slashes-tildes.example.com/v1
  kind: Widget
  metadata:
    name: sample
  spec:
    routes:
      a.b: one
      a: {b: one}
      /home/~user: one
      x~1y: one
      x/y: one
apply: client
then:
  - [
      patch,
      widgets.keys-with-dots-slashes-tildes.example.com/sample,
      --type=merge,
      -p,
      '{"spec":{"routes":{"a.b":"two","/home/~user":"two","x~1y":"two"}}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Widget,
        name: sample,
        field: 'a.b',
        git: one,
        live: two,
        manager: kubectl-patch,
      }
    - {
        kind: Widget,
        name: sample,
        field: '/home/~user',
        git: one,
        live: two,
        manager: kubectl-patch,
      }
    - {
        kind: Widget,
        name: sample,
        field: 'x~1y',
        git: one,
        live: two,
        manager: kubectl-patch,
      }
