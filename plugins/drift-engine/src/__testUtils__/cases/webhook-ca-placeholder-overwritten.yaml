about: Git declares a placeholder bundle, so each deployment would undo what the injector wrote.
git: |
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: placeholder
  webhooks:
  - name: check.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      caBundle: Cg==
      service: {name: hook, namespace: hooks}
    rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
apply: server
then:
  - [
      patch,
      validatingwebhookconfiguration/placeholder,
      --field-manager=cert-manager-cainjector,
      --type=json,
      -p,
      '[{"op":"add","path":"/webhooks/0/clientConfig/caBundle","value":"Y2VydGlmaWNhdGU="}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: ValidatingWebhookConfiguration,
        name: placeholder,
        field: caBundle,
        cause: controller,
        manager: cert-manager-cainjector,
      }
