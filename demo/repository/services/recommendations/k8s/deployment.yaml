apiVersion: apps/v1
kind: Deployment
metadata:
  name: recommendations
spec:
  replicas: 2
  selector:
    matchLabels:
      app: recommendations
  template:
    metadata:
      labels:
        app: recommendations
    spec:
      containers:
        - name: app
          image: registry.example.com/recommendations:2.0.0
          ports:
            - containerPort: 8080
          env:
            - name: LOG_LEVEL
              value: info
          resources:
            limits:
              cpu: 0.5
              memory: 256Mi
