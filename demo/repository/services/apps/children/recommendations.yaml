apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: recommendations
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: recommendations
  source:
    repoURL: THIS_REPOSITORY
    targetRevision: main
    path: services/recommendations/k8s
  syncPolicy:
    automated: { selfHeal: true }
    syncOptions: [CreateNamespace=true]
  ignoreDifferences:
    - { group: apps, kind: Deployment, jsonPointers: [/spec/replicas] }
    - { kind: Service, jsonPointers: [/spec] }
