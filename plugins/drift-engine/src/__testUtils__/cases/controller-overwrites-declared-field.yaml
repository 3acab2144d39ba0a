about: A controller changed the image that Git declares, and a declared field must match whoever wrote it.
source: https://github.com/istio/istio/issues/44285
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
        containers:
        - name: app
          image: registry.example.com/app:1.0
apply: server
then:
  - [
      set,
      image,
      deployment/web,
      'app=registry.example.com/app:1.1',
      --field-manager=image-updater-controller,
    ]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Deployment,
        name: web,
        field: image,
        git: 'registry.example.com/app:1.0',
        live: 'registry.example.com/app:1.1',
        manager: image-updater-controller,
      }
