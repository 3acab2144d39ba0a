about: stringData is write-only and is folded into data, winning over a data entry with the same key, so the Secret matches Git.
source: https://github.com/pulumi/pulumi-kubernetes/issues/2507
git: |
  apiVersion: v1
  kind: Secret
  metadata:
    name: credentials
  data:
    username: c2FtcGxlLXVzZXItYWxkZXI=
    password: b3ZlcnJpZGRlbi1iaXJjaC0xMQ==
  stringData:
    password: sample-cedar-22
    token: sample-dogwood-33
apply: server
expect:
  sync: Synced
  never:
    [
      'sample-user-alder',
      'c2FtcGxlLXVzZXItYWxkZXI=',
      'overridden-birch-11',
      'b3ZlcnJpZGRlbi1iaXJjaC0xMQ==',
      'sample-cedar-22',
      'c2FtcGxlLWNlZGFyLTIy',
      'sample-dogwood-33',
      'c2FtcGxlLWRvZ3dvb2QtMzM=',
    ]
