apiVersion: batch/v1
kind: CronJob
metadata:
  name: reports
spec:
  schedule: 15 3 * * *
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: app
              image: registry.example.com/reports:1.4.0
              envFrom:
                - configMapRef:
                    name: reports
