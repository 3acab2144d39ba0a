# Write access for the Drift backend, on top of rbac.yaml. These roles grant nothing until they are
# bound. docs/writing.md has the commands.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Bind it with a RoleBinding in each namespace where Drift may revert and heal.
  name: drift-write
rules:
  - apiGroups: ['']
    resources:
      - configmaps
      - persistentvolumeclaims
      - secrets
      - serviceaccounts
      - services
    verbs: [create, patch, delete]
  # Add the groups of the custom resources that you keep in Git.
  - apiGroups: [apps, autoscaling, batch, keda.sh, networking.k8s.io, policy]
    resources: ['*']
    verbs: [create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  # Bind it in the namespaces of the Applications, Kustomizations and HelmReleases to hold and sync.
  name: drift-write-deployers
rules:
  - apiGroups: [argoproj.io]
    resources: [applications, appprojects]
    verbs: [patch]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [patch]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [patch]
