apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
spec:
  replicas: 2
  selector:
    matchLabels:
      app: mailer
  template:
    metadata:
      labels:
        app: mailer
    spec:
      containers:
        - name: app
          image: registry.example.com/mailer:1.1.0
          ports:
            - containerPort: 8080
          env:
            - name: LOG_LEVEL
              value: ${LOG_LEVEL:=info}
          resources:
            limits:
              cpu: 0.5
              memory: 256Mi
