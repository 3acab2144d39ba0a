about: OpenShift's controller appends its own pull secret to a ServiceAccount that declares one, and the declared one is intact.
source: https://github.com/redhat-appstudio/infra-deployments/pull/3402
git: |
  apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: builder
  imagePullSecrets:
  - name: team-registry
apply: client
then:
  - [
      patch,
      serviceaccount/builder,
      --field-manager=openshift-controller-manager,
      --type=json,
      -p,
      '[{"op":"add","path":"/imagePullSecrets/-","value":{"name":"builder-dockercfg-k2x7q"}},{"op":"add","path":"/secrets","value":[{"name":"builder-dockercfg-k2x7q"}]}]',
    ]
expect:
  sync: Synced
