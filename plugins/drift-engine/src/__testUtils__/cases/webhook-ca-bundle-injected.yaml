about: An injector fills in the CA bundle that Git leaves out or empty.
git: |
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: injected
  webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: hook, namespace: hooks}
    rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
  ---
  apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata:
    name: injected
  webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      caBundle: ""
      service: {name: hook, namespace: hooks}
    rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
apply: client
then:
  - [
      patch,
      validatingwebhookconfiguration/injected,
      --field-manager=cert-manager-cainjector,
      --type=json,
      -p,
      '[{"op":"add","path":"/webhooks/0/clientConfig/caBundle","value":"Y2VydGlmaWNhdGU="}]',
    ]
  - [
      patch,
      mutatingwebhookconfiguration/injected,
      --field-manager=cert-manager-cainjector,
      --type=json,
      -p,
      '[{"op":"add","path":"/webhooks/0/clientConfig/caBundle","value":"Y2VydGlmaWNhdGU="}]',
    ]
expect:
  sync: Synced
