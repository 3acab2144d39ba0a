# Production.
server:
  replicaCount: 2
