about: Free-form content is compared as it is written.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: releases.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Release, plural: releases}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                interval: {type: string}
                values: {type: object, x-kubernetes-preserve-unknown-fields: true}
git: |
  apiVersion: example.com/v1
  kind: Release
  metadata:
    name: web
  spec:
    interval: 1h
    values: {debug: false, hosts: [], limits: {cpu: '0.5'}, extra: null}
apply: client
then:
  - [
      patch,
      release/web,
      --field-manager=release-operator,
      --type=merge,
      -p,
      '{"metadata":{"finalizers":["example.com/clean-up"]},"spec":{"interval":"1h0m0s"}}',
    ]
  - [
      patch,
      release/web,
      --type=merge,
      -p,
      '{"spec":{"values":{"debug":null,"limits":{"cpu":"500m"},"image":{"tag":"hotfix"}}}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Release, name: web, field: debug, git: false }
    - { kind: Release, name: web, field: cpu, git: '0.5', live: 500m }
    - { kind: Release, name: web, field: image, manager: kubectl-patch }
