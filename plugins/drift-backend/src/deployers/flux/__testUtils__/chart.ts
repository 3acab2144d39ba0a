import { SERVICES, configMap, fluxObject } from './flux';

export const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'chart/values.yaml': 'data: {colour: red, size: small}',
  'chart/production.yaml': 'data: {colour: green}',
  'chart/templates/settings.yaml': `{{ if .Values.refuse }}{{ fail (upper .Values.refuse) }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Values.name | default .Release.Name }}
  annotations: {chart: {{ .Chart.Version | quote }}}
data: {{ toJson .Values.data }}
`,
  'chart/crds/widgets.yaml': `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
`,
};

export const release = (name, spec, status = {}) =>
  fluxObject(
    'HelmRelease',
    name,
    {
      releaseName: name,
      targetNamespace: name,
      install: { crds: 'Skip' },
      ...(!spec.chartRef && {
        chart: { spec: { chart: './chart', sourceRef: SERVICES } },
      }),
      ...spec,
    },
    status,
  );

export const deployed = (name, data, chart = '1.0.0', metadata = {}) =>
  configMap(name, data, {
    namespace: name,
    annotations: { chart },
    ...metadata,
  });
