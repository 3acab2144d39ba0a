about: A rollout restart only stamps restartedAt on the template and the controller only writes its revision annotation and status, none of which is drift.
source: https://github.com/fluxcd/flux2/issues/2526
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
apply: server
then:
  - [rollout, restart, deployment/web]
  - [
      annotate,
      deployment/web,
      deployment.kubernetes.io/revision=2,
      --field-manager=kube-controller-manager,
    ]
  - [
      patch,
      deployment/web,
      --subresource=status,
      --field-manager=kube-controller-manager,
      --type=merge,
      -p,
      '{"status":{"observedGeneration":2,"replicas":1}}',
    ]
expect:
  sync: Synced
