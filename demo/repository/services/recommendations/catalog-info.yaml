apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: recommendations
  description: Deployed by Argo CD, which overlooks the env var that was added.
  annotations:
    argocd/app-name: recommendations
spec:
  type: service
  lifecycle: production
  owner: storefront
  system: shop
