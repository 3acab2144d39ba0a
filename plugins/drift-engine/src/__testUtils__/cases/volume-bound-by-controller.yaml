about: Binding writes to both the claim and the volume.
git: |
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: data
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 1024Mi}}
    dataSource: {kind: PersistentVolumeClaim, name: seed}
  ---
  apiVersion: v1
  kind: PersistentVolume
  metadata:
    name: bound-data
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1.0Gi}
    storageClassName: ''
    hostPath: {path: /data}
    claimRef: {namespace: web, name: data}
apply: client
then:
  - [
      patch,
      pvc/data,
      --field-manager=kube-controller-manager,
      --type=merge,
      -p,
      '{"metadata":{"annotations":{"pv.kubernetes.io/bind-completed":"yes"}},"spec":{"volumeName":"bound-data","storageClassName":"standard"}}',
    ]
  - [
      patch,
      pv/bound-data,
      --field-manager=kube-controller-manager,
      --type=merge,
      -p,
      '{"spec":{"claimRef":{"kind":"PersistentVolumeClaim","apiVersion":"v1","uid":"1234"}}}',
    ]
expect:
  sync: Synced
