apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: reviews
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: reviews
  sources:
    - repoURL: THIS_REPOSITORY
      targetRevision: main
      path: services/reviews/chart
      helm:
        valueFiles: [$values/services/reviews/production.yaml]
    - repoURL: THIS_REPOSITORY
      targetRevision: main
      ref: values
  syncPolicy:
    automated: { selfHeal: true, prune: true }
    syncOptions: [CreateNamespace=true]
