about: An empty rule turns deny-all into allow-all and an empty namespaceSelector widens a peer to every namespace, so empty values added by hand are drift here.
source: https://github.com/ahmetb/kubernetes-network-policy-recipes/pull/91
git: |
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: deny-all
  spec:
    podSelector: {}
    policyTypes: [Ingress]
  ---
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: allow-web
  spec:
    podSelector: {}
    policyTypes: [Ingress]
    ingress:
    - from:
      - podSelector:
          matchLabels: {app: web}
apply: client
then:
  - [
      patch,
      networkpolicy/deny-all,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/ingress","value":[{}]}]',
    ]
  - [
      patch,
      networkpolicy/allow-web,
      --type=json,
      -p,
      '[{"op":"add","path":"/spec/ingress/0/from/0/namespaceSelector","value":{}}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: NetworkPolicy,
        name: deny-all,
        field: ingress,
        live: [{}],
        manager: kubectl-patch,
      }
    - {
        kind: NetworkPolicy,
        name: allow-web,
        field: namespaceSelector,
        live: {},
        manager: kubectl-patch,
      }
