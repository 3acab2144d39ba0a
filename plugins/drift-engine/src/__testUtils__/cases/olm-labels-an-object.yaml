about: OpenShift's OLM, whose manager is the name of its binary, adds its own label.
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
  - [label, deployment/web, olm.managed=true, --field-manager=olm]
expect:
  sync: Synced
