about: Rancher's cluster agent, whose manager is the name of its binary, keeps an annotation with a workload's public addresses.
source: https://github.com/DrFaust92/terraform-kubernetes-ebs-csi-driver/pull/32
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
  - [
      patch,
      deployment/web,
      --field-manager=agent,
      --type=merge,
      -p,
      '{"metadata":{"annotations":{"field.cattle.io/publicEndpoints":"[{\"port\":31080,\"protocol\":\"TCP\",\"allNodes\":true}]"}}}',
    ]
expect:
  sync: Synced
