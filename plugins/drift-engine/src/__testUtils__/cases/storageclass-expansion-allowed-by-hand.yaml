about: A person allowed expansion on a storage class.
git: |
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    name: fast
  provisioner: csi.example.com
  parameters: {}
  mountOptions: []
apply: create
then:
  - [
      patch,
      storageclass/fast,
      --type=merge,
      -p,
      '{"allowVolumeExpansion":true}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: StorageClass,
        name: fast,
        field: allowVolumeExpansion,
        live: true,
        manager: kubectl-patch,
      }
