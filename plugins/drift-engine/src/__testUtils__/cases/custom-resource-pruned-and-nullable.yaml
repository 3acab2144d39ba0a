about: The server drops unknown fields and nulls, defaults a null, and keeps a nullable one.
setup: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: caches.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Cache, plural: caches}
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
                size: {type: integer, default: 3}
                note: {type: string, nullable: true, default: none}
                owner: {type: string}
                ratio: {type: number}
                tuning:
                  type: object
                  properties:
                    mode: {type: string, default: lru}
git: |
  apiVersion: example.com/v1
  kind: Cache
  metadata:
    name: web
  spec: {size: null, note: null, owner: null, ratio: 1.0, tuning: {}, typo: 1}
deployed: |
  apiVersion: example.com/v1
  kind: Cache
  metadata:
    name: web
  spec: {size: null, note: null, owner: null, ratio: 1.0, tuning: {}}
apply: create
expect:
  sync: Synced
  notCompared: [Cache web]
