apiVersion: v1
kind: ConfigMap
metadata:
  name: worker
data:
  QUEUE: orders
  BATCH_SIZE: '10'
