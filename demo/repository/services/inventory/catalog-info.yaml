apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: inventory
  description: Counts stock. An autoscaler and an injector change it, which is not drift.
  annotations:
    drift/path: ./k8s
    backstage.io/kubernetes-namespace: inventory
spec:
  type: service
  lifecycle: production
  owner: platform
