apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  THEME: winter
  PAGE_SIZE: '24'
