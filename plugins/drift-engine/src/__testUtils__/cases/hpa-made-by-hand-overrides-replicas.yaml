about: A person runs kubectl autoscale, and an HPA that is not in Git takes the declared count from 2 to 20.
source: https://github.com/pravega/pravega-operator/issues/215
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
apply: client
then:
  - [autoscale, deployment/web, --min=20, --max=30]
  - [
      patch,
      deployment/web,
      --field-manager=kube-controller-manager,
      --subresource=scale,
      --type=merge,
      -p,
      '{"spec":{"replicas":20}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: replicas, git: 2, live: 20 }
