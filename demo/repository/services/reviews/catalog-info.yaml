apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: reviews
  description: A wrapper chart with a $values file. Argo CD undoes each edit, unless you pause it.
  annotations:
    argocd/app-name: reviews
spec:
  type: service
  lifecycle: production
  owner: storefront
  system: shop
