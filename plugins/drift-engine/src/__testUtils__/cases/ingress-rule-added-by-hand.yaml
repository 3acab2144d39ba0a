about: A second host was appended to the rules of an Ingress, so the list Git declares no longer equals the live one.
git: |
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: web
  spec:
    defaultBackend:
      service: {name: web, port: {number: 80}}
    rules:
    - host: www.example.com
apply: server
then:
  - [
      patch,
      ingress/web,
      --field-manager=kubectl-edit,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/rules/-","value":{"host":"preview.example.com"}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Ingress,
        name: web,
        field: rules,
        git: [{ host: www.example.com }],
        live: [{ host: www.example.com }, { host: preview.example.com }],
        manager: kubectl-edit,
      }
