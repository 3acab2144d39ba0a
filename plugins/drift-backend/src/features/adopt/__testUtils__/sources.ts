import { configMap } from './adopting';

export const PASSWORD = 'env-password-canary';
export const CONTAINER = '/spec/template/spec/containers/0';

export const set = (path, value) => ({ op: 'add', path, value });

export const DEPLOYMENT = `# The shop front.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 2 # enough for now
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
        - name: app
          image: app:1.0
          args: [serve]
          env:
            - name: MODE
              value: fast
            - name: DB_PASSWORD
              value: ${PASSWORD}
`;

export const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'chart/values.yaml':
    'workers: 2\nreplicaCount: 2\nimage: {repository: app, tag: "1.0"}\nresources: {}\ntier: web\nextra: {enabled: true}\n',
  'chart/templates/app.yaml': `${DEPLOYMENT.replace(
    'replicas: 2',
    'replicas: {{ .Values.replicaCount }}',
  ).replace(
    'app:1.0',
    '{{ .Values.image.repository }}:{{ .Values.image.tag }}\n          resources: {{ toJson .Values.resources }}',
  )}---
${configMap('app', '{workers: "{{ .Values.workers }}", a: {{ .Values.tier }}, b: {{ .Values.tier }}, fixed: one }')}
{{- if .Values.extra.enabled }}
---
${configMap('extra', 'a: b')}
{{- end }}`,
};

/** A chart as vendors write them: some values have no default, and others look alike. */
export const serverChart = folder => ({
  [`${folder}/Chart.yaml`]:
    'apiVersion: v2\nname: server\nversion: 1.0.0\nappVersion: "3.1"\n',
  [`${folder}/values.yaml`]: `global: {logFormat: text}
revisionHistoryLimit: 1
exporter:
  replicaCount: 1
  logLevel: info
  image: {registry: registry.example.com, repository: exporter, tag: ""}
  resources: {}
replicaCount: 1
image: {registry: registry.example.com, repository: server}
logLevel: info
cacheSize:
extraArgs: []
`,
  [`${folder}/templates/_helpers.tpl`]: `{{ define "server.image" -}}
{{ .Values.image.registry }}/{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}`,
  [`${folder}/templates/server.yaml`]: `apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Chart.Name }} }
spec:
  replicas: {{ .Values.replicaCount }}
  selector: {matchLabels: {app: {{ .Chart.Name }} }}
  template:
    metadata: {labels: {app: {{ .Chart.Name }} }}
    spec:
      containers:
        - name: app
          image: {{ include "server.image" . }}
          args:
            - --log-level={{ .Values.logLevel }}
            - --log-format={{ .Values.global.logFormat }}
            {{- with .Values.cacheSize }}
            - --cache-size
            - {{ quote . }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ . }}
            {{- end }}
          env: {{ toJson .Values.extraEnvVars }}
          resources: {{ toJson .Values.resources }}
`,
});

export const wrapperChart = (...dependencies) =>
  JSON.stringify({
    apiVersion: 'v2',
    name: 'wrapper',
    version: '1.0.0',
    dependencies: dependencies.map(more => ({
      name: 'server',
      version: '1.0.0',
      ...more,
    })),
  });
