about: KEDA may scale to zero, unlike a plain HPA.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: scaledobjects.keda.sh
  spec:
    group: keda.sh
    scope: Namespaced
    names: {kind: ScaledObject, plural: scaledobjects}
    versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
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
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata:
    name: web
  spec:
    scaleTargetRef: {name: web}
    triggers: [{type: cron}]
apply: client
then:
  - [
      patch,
      deployment/web,
      --field-manager=keda,
      --type=merge,
      -p,
      '{"spec":{"replicas":0}}',
      --subresource=scale,
    ]
expect:
  sync: Synced
