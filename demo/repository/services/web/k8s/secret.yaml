# A made-up value. Keep real ones out of Git.
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData:
  password: demo-web-not-a-real-secret
