about: Git declares a Secret with no data and a controller copies keys into it, which is not drift and must not be printed.
source: https://github.com/emberstack/kubernetes-reflector/issues/378
git: |
  apiVersion: v1
  kind: Secret
  metadata:
    name: credentials
    annotations:
      mirror.example.com/from: shared/credentials
  data:
apply: client
then:
  - [
      patch,
      secret/credentials,
      --field-manager=mirror-controller,
      --type=merge,
      -p,
      '{"data":{"token":"c2FtcGxlLWVsbS00NA=="}}',
    ]
expect:
  sync: Synced
  never: ['sample-elm-44', 'c2FtcGxlLWVsbS00NA==']
