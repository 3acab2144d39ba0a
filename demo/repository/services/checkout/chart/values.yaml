replicas: 1
tag: latest
