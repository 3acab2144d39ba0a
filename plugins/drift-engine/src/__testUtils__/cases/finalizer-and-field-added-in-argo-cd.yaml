about: A person adds a finalizer and a field in Argo CD's pages, whose server is no controller.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: ledgers.edited-in-argo-cd.example.com
  spec:
    group: edited-in-argo-cd.example.com
    scope: Namespaced
    names: {kind: Ledger, plural: ledgers}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
git: |
  apiVersion: edited-in-argo-cd.example.com/v1
  kind: Ledger
  metadata:
    name: orders
  spec: {engine: postgres}
apply: client
then:
  - [
      'patch',
      'ledgers.edited-in-argo-cd.example.com/orders',
      '--field-manager=argocd-server',
      '--type=merge',
      '-p',
      '{"metadata":{"finalizers":["example.com/keep"]},"spec":{"public":true}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Ledger, name: orders, field: public, manager: argocd-server }
    - { kind: Ledger, name: orders, field: example.com/keep }
