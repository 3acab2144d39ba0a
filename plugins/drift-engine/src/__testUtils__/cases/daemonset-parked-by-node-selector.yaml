about: A node selector that matches nothing is the usual way to stop a DaemonSet by hand.
git: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: web
  spec:
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        hostNetwork: true
        tolerations: [{operator: Exists}]
        containers:
        - name: app
          image: registry.example.com/app:1.0
          ports: [{containerPort: 9100}]
apply: client
then:
  - [
      patch,
      daemonset/web,
      --type=merge,
      -p,
      '{"spec":{"template":{"spec":{"nodeSelector":{"parked":"true"}}}}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: DaemonSet,
        name: web,
        field: parked,
        live: 'true',
        manager: kubectl-patch,
      }
