apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: apps
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: argocd
  source:
    repoURL: THIS_REPOSITORY
    targetRevision: main
    path: services/apps/children
  syncPolicy:
    automated: { selfHeal: true, prune: true }
