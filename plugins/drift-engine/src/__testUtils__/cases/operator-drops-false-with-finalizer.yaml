about: An operator writes the whole object back to add its finalizer, and its encoder leaves out the declared false, 0 and empty text, none of which has a schema default.
source: https://github.com/db-operator/db-operator/issues/26
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: ledgers.operator-drops-false-with-finalizer.example.com
  spec:
    group: operator-drops-false-with-finalizer.example.com
    scope: Namespaced
    names: {kind: Ledger, plural: ledgers}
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
                engine: {type: string}
                purgeOnDelete: {type: boolean}
                extraCopies: {type: integer}
                comment: {type: string}
git: |
  apiVersion: operator-drops-false-with-finalizer.example.com/v1
  kind: Ledger
  metadata:
    name: orders
  spec:
    engine: postgres
    purgeOnDelete: false
    extraCopies: 0
    comment: ""
apply: client
then:
  - [
      patch,
      ledgers.operator-drops-false-with-finalizer.example.com/orders,
      --field-manager=ledger-operator,
      --type=merge,
      -p,
      '{"metadata":{"finalizers":["example.com/ledger"]},"spec":{"purgeOnDelete":null,"extraCopies":null,"comment":null}}',
    ]
expect:
  sync: Synced
  notCompared: [Ledger orders, Ledger orders, Ledger orders]
