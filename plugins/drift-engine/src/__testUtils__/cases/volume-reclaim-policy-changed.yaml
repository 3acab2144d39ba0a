about: A person changed a reclaim policy that Git leaves to its default.
git: |
  apiVersion: v1
  kind: PersistentVolume
  metadata:
    name: reclaimed
  spec:
    accessModes: [ReadWriteMany]
    capacity: {storage: 1Gi}
    nfs: {server: nfs.example.com, path: /data, readOnly: false}
apply: server
then:
  - [
      patch,
      pv/reclaimed,
      --type=merge,
      -p,
      '{"spec":{"persistentVolumeReclaimPolicy":"Delete"}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: PersistentVolume,
        name: reclaimed,
        field: persistentVolumeReclaimPolicy,
        live: Delete,
        manager: kubectl-patch,
      }
