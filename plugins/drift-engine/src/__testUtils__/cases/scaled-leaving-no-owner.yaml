about: The server records no owner when a person scales to zero or scales replicas that nobody owned, yet both are drift because no HPA exists and neither count is what Git produces.
source: https://github.com/kubernetes/kubernetes/issues/82046
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    replicas: 3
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
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: worker
  spec:
    selector:
      matchLabels: {app: worker}
    template:
      metadata:
        labels: {app: worker}
      spec:
        containers:
        - name: app
          image: registry.example.com/app:1.0
apply: server
then:
  - [scale, deployment/web, --replicas=0]
  - [scale, deployment/worker, --replicas=5]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: replicas, git: 3, live: 0 }
    - { kind: Deployment, name: worker, field: replicas, live: 5 }
