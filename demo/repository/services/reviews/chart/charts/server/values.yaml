replicaCount: 1
image:
  repository: registry.example.com/server
  # Default: the chart's appVersion.
  tag: ''
logLevel: info
extraEnv: []
resources: {}
