about: A person flipped suspend, which Git leaves to its default, so the job silently stopped running.
source: https://github.com/argoproj/argo-cd/issues/9129
git: |
  apiVersion: batch/v1
  kind: CronJob
  metadata:
    name: report
  spec:
    schedule: "15 3 * * *"
    jobTemplate:
      spec:
        template:
          spec:
            restartPolicy: OnFailure
            containers:
            - name: report
              image: registry.example.com/report:1.0
apply: client
then:
  - [patch, cronjob/report, --type=merge, -p, '{"spec":{"suspend":true}}']
expect:
  sync: OutOfSync
  drift:
    - {
        kind: CronJob,
        name: report,
        field: suspend,
        live: true,
        manager: kubectl-patch,
      }
