about: Argo CD, Flux and Helm mark what they deploy.
git: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: argo
  data: {mode: fast}
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: flux
  data: {mode: fast}
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: helm
    labels: {app.kubernetes.io/managed-by: kustomize}
  data: {mode: fast}
apply: server
then:
  - [
      patch,
      configmap/argo,
      --field-manager=argocd-controller,
      --type=merge,
      -p,
      '{"metadata":{"labels":{"app.kubernetes.io/instance":"web"},"annotations":{"argocd.argoproj.io/tracking-id":"web:/ConfigMap:web/argo"}}}',
    ]
  - [
      patch,
      configmap/flux,
      --field-manager=kustomize-controller,
      --type=merge,
      -p,
      '{"metadata":{"labels":{"kustomize.toolkit.fluxcd.io/name":"apps","kustomize.toolkit.fluxcd.io/namespace":"flux-system"}}}',
    ]
  - [
      patch,
      configmap/helm,
      --field-manager=helm,
      --type=merge,
      -p,
      '{"metadata":{"labels":{"app.kubernetes.io/managed-by":"Helm"},"annotations":{"meta.helm.sh/release-name":"web","meta.helm.sh/release-namespace":"web"}}}',
    ]
expect:
  sync: Synced
