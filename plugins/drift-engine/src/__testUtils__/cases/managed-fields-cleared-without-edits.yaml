about: With no owners on record, defaults and assigned values are still no drift.
git: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: web
  spec:
    serviceName: web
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
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector: {app: web}
    ports: [{port: 80}]
    type: NodePort
  ---
  apiVersion: batch/v1
  kind: Job
  metadata:
    name: migrate
  spec:
    template:
      spec:
        restartPolicy: Never
        containers: [{name: app, image: 'registry.example.com/app:1.0'}]
  ---
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: data
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 1024Mi}}
  ---
  apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    containers: [{name: app, image: app, resources: {limits: {cpu: 1}}}]
apply: client
then:
  - [
      patch,
      statefulset/web,
      --type=merge,
      -p,
      '{"metadata":{"managedFields":[{}]}}',
    ]
  - [
      patch,
      service/web,
      --type=merge,
      -p,
      '{"metadata":{"managedFields":[{}]}}',
    ]
  - [
      patch,
      job/migrate,
      --type=merge,
      -p,
      '{"metadata":{"managedFields":[{}]}}',
    ]
  - [patch, pvc/data, --type=merge, -p, '{"metadata":{"managedFields":[{}]}}']
  - [patch, pod/web, --type=merge, -p, '{"metadata":{"managedFields":[{}]}}']
expect:
  sync: Synced
