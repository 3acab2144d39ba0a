# A made-up value. Keep real ones out of Git.
apiVersion: v1
kind: Secret
metadata:
  name: payments
stringData:
  apiKey: demo-payments-not-a-real-secret
