about: A key applied through stringData was removed from Git but is still in data, and managedFields records its applier under stringData only.
source: https://github.com/portainer/portainer-run/pull/67
git: |
  apiVersion: v1
  kind: Secret
  metadata:
    name: credentials
  stringData:
    password: sample-maple-99
apply: server
deployed: |
  apiVersion: v1
  kind: Secret
  metadata:
    name: credentials
  stringData:
    password: sample-maple-99
    retired: sample-poplar-10
expect:
  sync: OutOfSync
  drift:
    - { kind: Secret, name: credentials, field: retired, manager: gitops }
  never:
    [
      'sample-maple-99',
      'c2FtcGxlLW1hcGxlLTk5',
      'sample-poplar-10',
      'c2FtcGxlLXBvcGxhci0xMA==',
    ]
