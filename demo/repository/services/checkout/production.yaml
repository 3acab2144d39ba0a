replicas: 2
tag: 6.4.0
