about: AKS adds an expression to the namespace selector of every webhook.
git: |
  apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata:
    name: extended
  webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: hook, namespace: hooks}
    rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
apply: server
then:
  - [
      patch,
      mutatingwebhookconfiguration/extended,
      --field-manager=admissionsenforcer,
      --type=json,
      -p,
      '[{"op":"add","path":"/webhooks/0/namespaceSelector/matchExpressions","value":[{"key":"control-plane","operator":"DoesNotExist"}]}]',
    ]
expect:
  sync: Synced
