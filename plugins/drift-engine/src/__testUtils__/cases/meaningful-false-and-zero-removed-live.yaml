about: These fields are pointers, where false or zero differs from unset, so removing them from the live object is drift.
git: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        automountServiceAccountToken: false
        containers:
        - name: app
          image: registry.example.com/app:1.0
          securityContext:
            runAsUser: 1000
            runAsGroup: 0
            allowPrivilegeEscalation: false
apply: client
then:
  - [
      patch,
      deployment/web,
      --field-manager=kubectl-edit,
      --type=json,
      -p,
      '[{"op":"remove","path":"/spec/template/spec/automountServiceAccountToken"},{"op":"remove","path":"/spec/template/spec/containers/0/securityContext/allowPrivilegeEscalation"},{"op":"remove","path":"/spec/template/spec/containers/0/securityContext/runAsGroup"}]',
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: automountServiceAccountToken,
        git: false,
      }
    - {
        kind: Deployment,
        name: web,
        field: allowPrivilegeEscalation,
        git: false,
      }
    - { kind: Deployment, name: web, field: runAsGroup, git: 0 }
