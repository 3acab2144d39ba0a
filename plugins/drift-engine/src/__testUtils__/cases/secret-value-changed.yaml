about: A person changed one Secret value for another of the same length, which must be reported without either value, including the copies in the last-applied annotation.
source: https://github.com/argoproj/argo-cd/issues/17928
git: |
  apiVersion: v1
  kind: Secret
  metadata:
    name: credentials
  stringData:
    username: sample-user-fir
    password: sample-ginkgo-55
apply: client
then:
  - [
      patch,
      secret/credentials,
      --type=merge,
      -p,
      '{"stringData":{"password":"sample-hawthn-66"}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Secret,
        name: credentials,
        field: password,
        manager: kubectl-patch,
      }
  never:
    [
      'sample-user-fir',
      'c2FtcGxlLXVzZXItZmly',
      'sample-ginkgo-55',
      'c2FtcGxlLWdpbmtnby01NQ==',
      'sample-hawthn-66',
      'c2FtcGxlLWhhd3Robi02Ng==',
    ]
