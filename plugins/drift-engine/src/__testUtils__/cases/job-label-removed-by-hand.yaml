about: A Job takes the labels of its template only when it declares none.
git: |
  apiVersion: batch/v1
  kind: Job
  metadata:
    name: migrate
    labels: {app: web, team: shop}
  spec:
    template:
      metadata:
        labels: {app: web}
      spec:
        restartPolicy: Never
        containers: [{name: app, image: 'registry.example.com/app:1.0'}]
apply: client
then:
  - [label, job/migrate, app-]
expect:
  sync: OutOfSync
  drift:
    - { kind: Job, name: migrate, field: app, git: web }
