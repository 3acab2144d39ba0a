apiVersion: v2
name: server
version: 2.3.0
appVersion: 1.8.0
