about: An operator's name only begins like that of a tool for people.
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
  - [
      'annotate',
      'deployment/web',
      'example.com/seen=1',
      '--field-manager=dashboard-operator',
    ]
expect:
  sync: Synced
