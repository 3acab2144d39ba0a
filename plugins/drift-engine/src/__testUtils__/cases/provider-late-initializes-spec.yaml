about: A Crossplane provider, whose manager is the name of its binary, fills in the spec and adds its finalizer and annotation; that it also writes the status shows it to be the controller.
source: https://github.com/crossplane/crossplane-runtime/pull/216
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: buckets.provider-late-initializes-spec.example.com
  spec:
    group: provider-late-initializes-spec.example.com
    scope: Namespaced
    names: {kind: Bucket, plural: buckets}
    versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
git: |
  apiVersion: provider-late-initializes-spec.example.com/v1
  kind: Bucket
  metadata:
    name: media
  spec:
    forProvider:
      region: north-1
apply: server
then:
  - [
      patch,
      buckets.provider-late-initializes-spec.example.com/media,
      --field-manager=provider,
      --type=merge,
      -p,
      '{"metadata":{"finalizers":["finalizer.managedresource.crossplane.io"],"annotations":{"crossplane.io/external-name":"media"}},"spec":{"forProvider":{"storageTier":"standard"}}}',
    ]
  - [
      patch,
      buckets.provider-late-initializes-spec.example.com/media,
      --field-manager=provider,
      --subresource=status,
      --type=merge,
      -p,
      '{"status":{"conditions":[{"type":"Ready","status":"True"}]}}',
    ]
expect:
  sync: Synced
