resources:
  - ../base
replicas:
  - name: search
    count: 3
