about: Running `flux reconcile` leaves a time stamp that asks for a run and changes no setting, like the stamp of a restart.
source: https://github.com/fluxcd/flux2/pull/712
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: kustomizations.flux-reconcile-requested.example.com
  spec:
    group: flux-reconcile-requested.example.com
    scope: Namespaced
    names: {kind: Kustomization, plural: kustomizations}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
git: |
  apiVersion: flux-reconcile-requested.example.com/v1
  kind: Kustomization
  metadata:
    name: apps
  spec:
    interval: 10m
    path: ./apps
apply: server
then:
  - [
      patch,
      kustomizations.flux-reconcile-requested.example.com/apps,
      --field-manager=flux,
      --type=merge,
      -p,
      '{"metadata":{"annotations":{"reconcile.fluxcd.io/requestedAt":"2026-03-01T09:00:00.123Z"}}}',
    ]
expect:
  sync: Synced
