about: OLM writes keys of three families, and all are its own.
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
      'label',
      'deployment/web',
      'olm.managed=true',
      'operators.coreos.com/x.y=',
      '--field-manager=olm',
    ]
  - [
      'annotate',
      'deployment/web',
      'olm.operatorGroup=a',
      'operatorframework.io/properties=b',
      '--field-manager=olm',
    ]
expect:
  sync: Synced
