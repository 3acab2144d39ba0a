apiVersion: v1
kind: ConfigMap
metadata:
  name: gateway
data:
  nginx.conf: |
    server {
      listen 8080;
      client_max_body_size 1m;

      location /api/ {
        proxy_pass http://payments.payments;
        proxy_read_timeout 30s;
      }

      location / {
        proxy_pass http://web.web;
      }
    }
