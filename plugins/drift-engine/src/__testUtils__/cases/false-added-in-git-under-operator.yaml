about: Git newly declares false, which was never sent, so the operator cannot have dropped it.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: ledgers.false-added-in-git.example.com
  spec:
    group: false-added-in-git.example.com
    scope: Namespaced
    names: {kind: Ledger, plural: ledgers}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
git: |
  apiVersion: false-added-in-git.example.com/v1
  kind: Ledger
  metadata:
    name: orders
  spec: {engine: postgres, public: false}
deployed: |
  apiVersion: false-added-in-git.example.com/v1
  kind: Ledger
  metadata:
    name: orders
  spec: {engine: postgres}
apply: client
then:
  - [
      'patch',
      'ledgers.false-added-in-git.example.com/orders',
      '--field-manager=ledger-operator',
      '--type=merge',
      '-p',
      '{"metadata":{"finalizers":["example.com/ledger"]}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Ledger, name: orders, field: public }
