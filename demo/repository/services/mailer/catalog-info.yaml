apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: mailer
  description: Has a Flux Kustomization, whose status the demo sets. Its log level was changed.
  annotations:
    backstage.io/kubernetes-id: mailer
spec:
  type: service
  lifecycle: production
  owner: platform
