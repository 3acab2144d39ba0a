apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: apps
  description: The root app of Argo CD, which deploys the other Applications.
  annotations:
    argocd/app-name: apps
spec:
  type: service
  lifecycle: production
  owner: platform
