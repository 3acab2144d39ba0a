about: An HPA that was made by hand does not excuse a count that Git leaves out.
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
apply: client
then:
  - ['autoscale', 'deployment/web', '--min=5', '--max=9']
  - [
      'patch',
      'deployment/web',
      '--field-manager=kube-controller-manager',
      '--subresource=scale',
      '--type=merge',
      '-p',
      '{"spec":{"replicas":5}}',
    ]
expect:
  sync: OutOfSync
  drift:
    - { kind: Deployment, name: web, field: replicas }
