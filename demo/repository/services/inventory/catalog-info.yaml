apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: inventory
  description: Counts stock. Its autoscaler and sidecar cause no drift, but the demo has no metrics to scale by.
  annotations:
    drift/path: ./k8s
    backstage.io/kubernetes-namespace: inventory
spec:
  type: service
  lifecycle: production
  owner: platform
