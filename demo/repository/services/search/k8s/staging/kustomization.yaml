resources:
  - ../base
images:
  - name: registry.example.com/search
    newTag: 3.1.0
replicas:
  - name: search
    count: 1
