apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: storefront
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: billing
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: platform
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: developer
spec:
  memberOf: [storefront]
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: team-lead
spec:
  memberOf: [storefront]
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: outsider
spec:
  memberOf: [billing]
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: platform-admin
spec:
  memberOf: [platform]
