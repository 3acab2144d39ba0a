about: Git omits replicas and the HPA has scaled the Deployment, and although the server records no owner for that write the HPA makes it not drift.
source: https://github.com/argoproj/argo-cd/issues/3002
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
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
      '{"spec":{"replicas":5}}',
    ]
expect:
  sync: Synced
