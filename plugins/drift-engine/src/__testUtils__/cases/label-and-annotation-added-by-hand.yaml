about: A label and an annotation with dots and a slash in their keys were added with kubectl, and Git declares neither.
source: https://github.com/argoproj/argo-cd/issues/20452
git: |
  apiVersion: v1
  kind: Service
  metadata:
    name: web
    labels: {app: web}
    annotations: {example.com/owner: platform}
  spec:
    selector: {app: web}
    ports:
    - port: 80
apply: server
then:
  - [label, service/web, team.example.com/tier=gold]
  - [annotate, service/web, lb.example.com/internal=false]
expect:
  sync: OutOfSync
  drift:
    - {
        kind: Service,
        name: web,
        field: team.example.com/tier,
        live: gold,
        manager: kubectl-label,
      }
    - {
        kind: Service,
        name: web,
        field: lb.example.com/internal,
        live: 'false',
        manager: kubectl-annotate,
      }
