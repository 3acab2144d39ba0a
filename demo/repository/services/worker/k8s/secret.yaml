# A made-up value. Keep real ones out of Git.
apiVersion: v1
kind: Secret
metadata:
  name: worker
stringData:
  password: demo-worker-not-a-real-secret
