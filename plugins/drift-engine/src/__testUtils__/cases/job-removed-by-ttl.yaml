about: A Job with a TTL is meant to go.
git: |
  apiVersion: batch/v1
  kind: Job
  metadata:
    name: migrate
  spec:
    ttlSecondsAfterFinished: 0
    template:
      spec:
        restartPolicy: Never
        containers: [{name: app, image: 'registry.example.com/app:1.0'}]
apply: client
then:
  - [delete, job/migrate]
expect:
  sync: Synced
  notCompared: [Job migrate]
