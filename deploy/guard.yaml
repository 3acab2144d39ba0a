# The guard, on top of rbac.yaml, for Kubernetes 1.33 or later. It does nothing until
# drift.guard.rules names a namespace. See docs/guard.md. To remove it:
#
#   kubectl delete validatingadmissionpolicybinding drift-guard-warn drift-guard-deny
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drift-guard
  namespace: drift
rules:
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [drift-guard-warn, drift-guard-deny]
    verbs: [list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drift-guard
  namespace: drift
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drift-guard
subjects:
  - kind: ServiceAccount
    name: drift
    namespace: drift
---
# The backend's model/guard/parameters.ts describes the parameters.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: drift-guard
spec:
  # Whatever cannot be evaluated is allowed.
  failurePolicy: Ignore
  paramKind: { apiVersion: v1, kind: ConfigMap }
  matchConstraints:
    resourceRules:
      - apiGroups: ['*']
        apiVersions: ['*']
        operations: [UPDATE, DELETE]
        # Even a write to `status` can change labels and annotations.
        resources: ['*/*']
    # Written all the time, and never by hand.
    excludeResourceRules:
      - apiGroups: ['', events.k8s.io, coordination.k8s.io]
        apiVersions: ['*']
        operations: [UPDATE, DELETE]
        resources: [events, leases]
  matchConditions:
    # `system:` begins the names of service accounts, nodes and the control plane.
    - name: by-a-person
      expression: >-
        !request.userInfo.username.startsWith('system:') &&
        !('system:masters' in request.userInfo.groups) &&
        !request.dryRun &&
        params.data.format == '1' &&
        !request.userInfo.username.matches(params.data.exemptUsers) &&
        !request.userInfo.groups.exists(group, group.matches(params.data.exemptGroups))
  validations:
    # The message comes last, so that parameters which yield none refuse nothing.
    - expression: >-
        size(variables.entry) == 0 ||
        has(oldObject.metadata.deletionTimestamp) ||
        variables.hasKey ||
        request.operation == 'UPDATE' && !variables.isDrift ||
        variables.message == ''
      messageExpression: variables.message
      reason: Forbidden
  variables:
    - name: resource
      expression: "request.resource.resource + (request.resource.group == '' ? '' : '.' + request.resource.group)"
    # The deletion of a collection names each object only in `oldObject`.
    - name: home
      expression: "string(variables.resource == 'namespaces' ? oldObject.metadata.name : oldObject.metadata.?namespace.orValue(''))"
    - name: neighbours
      expression: >-
        params.data['objects-' + string(variables.home == '' ? 0 : (size(variables.home) +
          '0123456789abcdefghijklmnopqrstuvwxyz'.indexOf(variables.home.charAt(size(variables.home) - 1))) % 16)]
        .split('\n#' + variables.home + '\n', 2)[?1].orValue('').split('\n#', 2)[0]
    - name: mark
      expression: "'%' + string(params.data.resources.indexOf(' ' + variables.resource + ' ')) + ':' + oldObject.metadata.name + '%'"
    # These take other objects along, which may be any target's.
    - name: sweeps
      expression: "request.operation == 'DELETE' && variables.resource in ['namespaces', 'customresourcedefinitions.apiextensions.k8s.io']"
    # If Git does not declare it, the first of those speaks for it.
    - name: takesAlong
      expression: variables.sweeps && !variables.neighbours.contains(variables.mark)
    # Empty, or the object's page (1), owner (2), note (3), keys (4) and free paths (5).
    - name: entry
      expression: >-
        variables.neighbours.split(!variables.takesAlong ? variables.mark :
          variables.home != '' ? '%' : '%:' + oldObject.metadata.name + '%', 2)[?1]
        .optMap(rest, rest.split('\n', 2)[0].split('\t')).orValue([])
    - name: message
      expression: >-
        variables.resource + '/' + oldObject.metadata.name +
        (variables.takesAlong ? ' holds an object that belongs to ' : ' belongs to ') + variables.entry[2] + '. ' +
        (variables.sweeps ? 'Git manages it. Take it out of Git first: breaking glass does not open this deletion. Its page:' :
          params.data.notes.split('\n')[int(variables.entry[3])]) + ' ' + params.data.catalog + variables.entry[1] + '/drift'
    # A reset of managedFields would hide the edit's date. An object also loses them with its last field.
    - name: erasesDates
      expression: >-
        has(oldObject.metadata.managedFields) && !has(object.metadata.managedFields) &&
        object.exists(key, !(key in ['apiVersion', 'kind', 'metadata', 'status']) && object[key] != {})
    # CEL has no clock, but the API server has just dated the fields that an edit sets.
    - name: hasKey
      expression: >-
        !variables.sweeps && variables.entry[4] != '' && variables.entry[4].split(',').exists(key,
          key.substring(21) == request.userInfo.username.lowerAscii() &&
          (request.operation == 'DELETE' || !variables.erasesDates &&
            !object.metadata.?managedFields.orValue([]).exists(write,
              write.?time.orValue('') >= key.substring(0, 20) &&
              !(write in oldObject.metadata.?managedFields.orValue([])))))
    - name: free
      expression: string(variables.entry[5])
    # CEL cannot recurse. Each depth holds the new and the old object's values by path, such as
    # `spec ports 0=http=80 protocol`: it drops what is equal, and opens the rest. A list's free
    # items go before the others are numbered, so that adding or removing one moves no other.
    - name: depth1
      expression: >-
        [object, oldObject].map(one, one.transformMap(key, value, key != 'status',
          key != 'metadata' ? value : value.transformMap(field, part,
            field != 'managedFields' && !(part in [dyn({}), dyn([]), dyn(null)]), part)))
    - name: depth2
      expression: >-
        [0, 1].map(side, variables.depth1[side].transformMapEntry(path, value,
          variables.depth1[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth1[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth3
      expression: >-
        [0, 1].map(side, variables.depth2[side].transformMapEntry(path, value,
          variables.depth2[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth2[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth4
      expression: >-
        [0, 1].map(side, variables.depth3[side].transformMapEntry(path, value,
          variables.depth3[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth3[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth5
      expression: >-
        [0, 1].map(side, variables.depth4[side].transformMapEntry(path, value,
          variables.depth4[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth4[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth6
      expression: >-
        [0, 1].map(side, variables.depth5[side].transformMapEntry(path, value,
          variables.depth5[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth5[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth7
      expression: >-
        [0, 1].map(side, variables.depth6[side].transformMapEntry(path, value,
          variables.depth6[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth6[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth8
      expression: >-
        [0, 1].map(side, variables.depth7[side].transformMapEntry(path, value,
          variables.depth7[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth7[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth9
      expression: >-
        [0, 1].map(side, variables.depth8[side].transformMapEntry(path, value,
          variables.depth8[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth8[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    - name: depth10
      expression: >-
        [0, 1].map(side, variables.depth9[side].transformMapEntry(path, value,
          variables.depth9[1 - side][?path] != optional.of(value),
          type(value) != map && type(value) != list ||
            size(value) == 0 && type(variables.depth9[1 - side][?path].orValue(null)) != type(value) ? {path: value} :
          type(value) == map ? value.transformMapEntry(key, part, {path + ' ' + string(key): part}) :
          value.map(part, [dyn(part), dyn(type(part) != map ? '==' : '=%s=%s'.format([part.?name.orValue(''),
              part.?port.or(part.?containerPort).or(part.?mountPath).orValue('')]).replace(' ', '_'))])
            .filter(item, variables.free == '' || size(item[1]) > 100 || !(path + ' ' + string(item[1])).matches(variables.free))
            .transformMapEntry(index, item, {path + ' ' + string(index) + string(item[1]): item[0]})))
    # An error allows the write, so these two tell where the walk would meet one. The first weighs each
    # depth before it is opened, as the server does: a match costs the text's length times the pattern's.
    - name: isVast
      expression: >-
        size(object) > 1000 ||
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].exists(level, [dyn(variables)['depth' + string(level)]].exists(depth,
          [0, 1].map(side, depth[side].transformList(path, value, depth[1 - side][?path] != optional.of(value),
            size(path) > 1000 ? 200000 : (size(path) + 100) * (type(value) == map || type(value) == list ? size(value) + 1 : 1)
          ).sum()).sum() * (size(variables.free) + 100) >= 20000000))
    # A key with a space could give two values one path. Apart from isVast, as each variable has its own budget.
    - name: isAmbiguous
      expression: >-
        object.exists(key, key.contains(' ')) ||
        [1, 2, 3, 4, 5, 6, 7, 8, 9].exists(level, [dyn(variables)['depth' + string(level)]].exists(depth,
          [0, 1].exists(side, depth[side].exists(path, value, type(value) == map &&
            depth[1 - side][?path] != optional.of(value) && value.exists(key, key.contains(' '))))))
    # The first test spares most edits the walk.
    - name: isDrift
      expression: >-
        variables.free == '' && (object.?data != oldObject.?data || object.?spec != oldObject.?spec &&
          object.?spec.?template.?metadata == oldObject.?spec.?template.?metadata && !has(object.spec.jobTemplate)) ||
        variables.isVast ||
        variables.isAmbiguous ||
        [0, 1].exists(side, variables.depth10[side].exists(path, value,
          variables.depth10[1 - side][?path] != optional.of(value) &&
          !(variables.free != '' && path.matches(variables.free)) &&
          !path.matches('^metadata (generation|resourceVersion)$|^operation( |$)') &&
          !path.matches('^(spec (jobTemplate spec )?)?template metadata annotations kubectl.kubernetes.io/restartedAt$') &&
          !path.matches('^metadata annotations (kubectl.kubernetes.io/last-applied-configuration|deployment.kubernetes.io/revision|deprecated.daemonset.template.generation)$') &&
          !path.matches('^metadata annotations (autoscaling.alpha.kubernetes.io/(conditions|current-metrics)|notified.notifications.argoproj.io)$') &&
          !path.matches('^metadata annotations (argocd.argoproj.io/(refresh|hydrate|application-set-refresh)|reconcile.fluxcd.io/(requested|force|reset)At)$')))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drift-guard-warn
spec:
  policyName: drift-guard
  validationActions: [Warn, Audit]
  paramRef:
    namespace: drift
    selector: { matchLabels: { drift/guard: warn } }
    parameterNotFoundAction: Allow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drift-guard-deny
spec:
  policyName: drift-guard
  validationActions: [Deny, Audit]
  paramRef:
    namespace: drift
    selector: { matchLabels: { drift/guard: deny } }
    parameterNotFoundAction: Allow
---
# Keep this policy and its binding, also without the guard. Once no bound policy reads ConfigMaps, an
# API server stops following them until it restarts (kubernetes/kubernetes#130887).
# It refuses only a dry run on parameters that the server has seen, by which Drift tells that it has.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: drift-guard-probe
spec:
  failurePolicy: Ignore
  paramKind: { apiVersion: v1, kind: ConfigMap }
  matchConstraints:
    resourceRules:
      - apiGroups: ['']
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [configmaps]
        resourceNames: [drift-guard-warn, drift-guard-deny]
  validations:
    - expression: >-
        !request.dryRun || params.metadata.uid != oldObject.metadata.uid ||
        params.metadata.resourceVersion != oldObject.metadata.resourceVersion
      message: The parameters are current
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drift-guard-probe
spec:
  policyName: drift-guard-probe
  validationActions: [Deny]
  paramRef:
    namespace: drift
    selector: { matchExpressions: [{ key: drift/guard, operator: Exists }] }
    parameterNotFoundAction: Allow
