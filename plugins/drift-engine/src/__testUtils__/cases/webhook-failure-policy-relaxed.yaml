about: A person made a webhook fail open, in a field that Git leaves to its default.
git: |
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: relaxed
  webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: hook, namespace: hooks}
    rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
apply: create
then:
  - [
      patch,
      validatingwebhookconfiguration/relaxed,
      --type=json,
      -p,
      '[{"op":"replace","path":"/webhooks/0/failurePolicy","value":"Ignore"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ValidatingWebhookConfiguration,
        name: relaxed,
        field: failurePolicy,
        live: Ignore,
        manager: kubectl-patch,
      }
