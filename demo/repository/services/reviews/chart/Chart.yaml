apiVersion: v2
name: reviews
version: 1.0.0
dependencies:
  - name: server
    version: 2.3.0
