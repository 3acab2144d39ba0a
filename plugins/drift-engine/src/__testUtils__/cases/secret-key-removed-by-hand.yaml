about: Server-side apply keeps its claim on a stringData key after the key has gone.
git: |
  apiVersion: v1
  kind: Secret
  metadata:
    name: credentials
  stringData: {user: sample-dogwd-44, password: sample-elm-55}
apply: server
then:
  - [
      patch,
      secret/credentials,
      --type=json,
      -p,
      '[{"op":"remove","path":"/data/password"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Secret, name: credentials, field: password }
  never: [sample-elm-55, c2FtcGxlLWVsbS01NQ==]
