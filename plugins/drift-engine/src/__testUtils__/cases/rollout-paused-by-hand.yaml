about: A pause has the same manager as a restart, and is drift.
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
  - [rollout, pause, deployment/web]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: paused,
        live: true,
        manager: kubectl-rollout,
      }
