about: The HPA that KEDA has made does not excuse a zero that its ScaledObject forbids.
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
  ---
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: keda-hpa-web
    ownerReferences:
    - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web, uid: 11111111-1111-1111-1111-111111111111}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    maxReplicas: 100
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
    minReplicaCount: 1
apply: client
then:
  - [scale, deployment/web, --replicas=0]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: replicas, git: 2, live: 0 }
