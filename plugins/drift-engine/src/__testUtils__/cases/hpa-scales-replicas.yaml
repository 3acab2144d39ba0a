about: An HPA targets the Deployment and has scaled it, so the replica count in Git is no longer the one that counts.
source: https://github.com/argoproj/argo-cd/issues/5105
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    replicas: 2
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
  ---
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 10
apply: server
then:
  - [
      patch,
      deployment/web,
      --subresource=scale,
      --field-manager=kube-controller-manager,
      --type=merge,
      -p,
      '{"spec":{"replicas":7}}',
    ]
expect:
  sync: Synced
