apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: gateway
  description: Routes traffic. Its config was edited, and a debug container left behind.
  annotations:
    drift/path: ./k8s
    backstage.io/kubernetes-namespace: gateway
spec:
  type: service
  lifecycle: production
  owner: platform
