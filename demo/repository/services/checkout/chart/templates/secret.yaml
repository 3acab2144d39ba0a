apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  sessionKey: {{ randAlphaNum 32 }}
