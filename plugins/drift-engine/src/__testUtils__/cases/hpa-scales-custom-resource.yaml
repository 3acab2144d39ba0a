about: The scale subresource of a custom kind may stand for a field that is not called replicas.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: pools.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Pool, plural: pools}
    versions:
    - name: v1
      served: true
      storage: true
      subresources:
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
git: |
  apiVersion: example.com/v1
  kind: Pool
  metadata:
    name: web
  spec: {size: 2}
  ---
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
  spec:
    scaleTargetRef: {apiVersion: example.com/v1, kind: Pool, name: web}
    maxReplicas: 10
apply: server
then:
  - [
      patch,
      pool/web,
      --field-manager=kube-controller-manager,
      --type=merge,
      -p,
      '{"spec":{"replicas":6}}',
      --subresource=scale,
    ]
expect:
  sync: Synced
