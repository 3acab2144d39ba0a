# Each kind with as little as the server takes, and then with every struct that has a default.
apiVersion: v1
kind: List
items:
  - { apiVersion: v1, kind: Namespace, metadata: { name: minimal } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: minimal } }
  - { apiVersion: v1, kind: Secret, metadata: { name: minimal } }
  - { apiVersion: v1, kind: ServiceAccount, metadata: { name: minimal } }
  - { apiVersion: v1, kind: ResourceQuota, metadata: { name: minimal } }
  - { apiVersion: v1, kind: LimitRange, metadata: { name: minimal } }
  - {
      apiVersion: v1,
      kind: LimitRange,
      metadata: { name: full },
      spec:
        {
          limits:
            [
              { type: Container, max: { cpu: 8 }, min: { memory: 1 } },
              { type: Pod, max: { cpu: 64 } },
            ],
        },
    }
  - {
      apiVersion: v1,
      kind: Service,
      metadata: { name: minimal },
      spec: { ports: [{ port: 80 }] },
    }
  - {
      apiVersion: v1,
      kind: Service,
      metadata: { name: headless },
      spec: { clusterIP: None },
    }
  - {
      apiVersion: v1,
      kind: Service,
      metadata: { name: external },
      spec: { type: ExternalName, externalName: example.com },
    }
  - {
      apiVersion: v1,
      kind: Service,
      metadata: { name: addresses },
      spec: { externalIPs: [192.0.2.1], ports: [{ port: 80, targetPort: 0 }] },
    }
  - {
      apiVersion: v1,
      kind: Service,
      metadata: { name: full },
      spec:
        {
          type: LoadBalancer,
          externalTrafficPolicy: Local,
          sessionAffinity: ClientIP,
          ports: [{ port: 80 }],
        },
    }
  - {
      apiVersion: v1,
      kind: Endpoints,
      metadata: { name: manual },
      subsets: [{ addresses: [{ ip: 192.0.2.1 }], ports: [{ port: 80 }] }],
    }
  - {
      apiVersion: discovery.k8s.io/v1,
      kind: EndpointSlice,
      metadata: { name: manual },
      addressType: IPv4,
      endpoints: [{ addresses: [192.0.2.1] }],
      ports: [{ port: 80 }],
    }
  - {
      apiVersion: networking.k8s.io/v1,
      kind: Ingress,
      metadata: { name: full },
      spec:
        {
          tls: [{}],
          rules:
            [
              {
                http:
                  {
                    paths:
                      [
                        {
                          pathType: ImplementationSpecific,
                          backend:
                            { service: { name: a, port: { name: http } } },
                        },
                      ],
                  },
              },
            ],
        },
    }
  - {
      apiVersion: networking.k8s.io/v1,
      kind: IngressClass,
      metadata: { name: full },
      spec: { controller: example.com/a, parameters: { kind: A, name: a } },
    }
  - {
      apiVersion: networking.k8s.io/v1,
      kind: NetworkPolicy,
      metadata: { name: minimal },
    }
  - {
      apiVersion: networking.k8s.io/v1,
      kind: NetworkPolicy,
      metadata: { name: full },
      spec: { ingress: [{}], egress: [{ ports: [{ port: 53 }] }] },
    }
  - {
      apiVersion: v1,
      kind: PersistentVolumeClaim,
      metadata: { name: full },
      spec:
        {
          accessModes: [ReadWriteOnce],
          resources: { requests: { storage: 1Gi } },
          dataSource: { kind: PersistentVolumeClaim, name: a },
        },
    }
  - {
      apiVersion: v1,
      kind: PersistentVolume,
      metadata: { name: host },
      spec:
        {
          <<:
            &volume {
              accessModes: [ReadWriteOnce],
              capacity: { storage: 1Gi },
            },
          hostPath: { path: /a },
        },
    }
  - {
      apiVersion: v1,
      kind: PersistentVolume,
      metadata: { name: csi },
      spec: { <<: *volume, csi: { driver: csi.example.com, volumeHandle: a } },
    }
  - {
      apiVersion: v1,
      kind: PersistentVolume,
      metadata: { name: rbd },
      spec: { <<: *volume, rbd: { monitors: [a], image: a } },
    }
  - {
      apiVersion: v1,
      kind: PersistentVolume,
      metadata: { name: iscsi },
      spec:
        {
          <<: *volume,
          iscsi:
            {
              targetPortal: 10.0.0.1,
              iqn: 'iqn.2001-04.com.example:a',
              lun: 0,
            },
        },
    }
  - {
      apiVersion: storage.k8s.io/v1,
      kind: StorageClass,
      metadata: { name: minimal },
      provisioner: example.com/a,
    }
  - {
      apiVersion: storage.k8s.io/v1,
      kind: CSIDriver,
      metadata: { name: minimal },
      spec: { tokenRequests: [{}] },
    }
  - {
      apiVersion: storage.k8s.io/v1,
      kind: VolumeAttributesClass,
      metadata: { name: minimal },
      driverName: a,
      parameters: { a: b },
    }
  - {
      apiVersion: scheduling.k8s.io/v1,
      kind: PriorityClass,
      metadata: { name: minimal },
    }
  - {
      apiVersion: node.k8s.io/v1,
      kind: RuntimeClass,
      metadata: { name: minimal },
      handler: runc,
    }
  - {
      apiVersion: coordination.k8s.io/v1,
      kind: Lease,
      metadata: { name: minimal },
    }
  - {
      apiVersion: rbac.authorization.k8s.io/v1,
      kind: Role,
      metadata: { name: minimal },
    }
  - {
      apiVersion: rbac.authorization.k8s.io/v1,
      kind: ClusterRole,
      metadata: { name: full },
      aggregationRule: { clusterRoleSelectors: [{}] },
    }
  - {
      apiVersion: rbac.authorization.k8s.io/v1,
      kind: RoleBinding,
      metadata: { name: full },
      roleRef: { kind: Role, name: a },
      subjects: [{ kind: User, name: a }, { kind: ServiceAccount, name: a }],
    }
  - {
      apiVersion: rbac.authorization.k8s.io/v1,
      kind: ClusterRoleBinding,
      metadata: { name: full },
      roleRef: { kind: ClusterRole, name: a },
      subjects: [{ kind: Group, name: a }],
    }
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: { name: full }
    webhooks: &webhooks
      - name: a.example.com
        sideEffects: None
        admissionReviewVersions: [v1]
        clientConfig: &client { service: { name: a, namespace: a } }
        rules:
          &rules [
            {
              apiGroups: [none.example.com],
              apiVersions: [v1],
              operations: [CREATE],
              resources: [things],
            },
          ]
  - {
      apiVersion: admissionregistration.k8s.io/v1,
      kind: MutatingWebhookConfiguration,
      metadata: { name: full },
      webhooks: *webhooks,
    }
  - {
      apiVersion: admissionregistration.k8s.io/v1,
      kind: ValidatingAdmissionPolicy,
      metadata: { name: full },
      spec:
        {
          matchConstraints: { resourceRules: *rules },
          validations: [{ expression: 'true' }],
        },
    }
  - {
      apiVersion: admissionregistration.k8s.io/v1,
      kind: ValidatingAdmissionPolicyBinding,
      metadata: { name: full },
      spec: { policyName: full, validationActions: [Deny], matchResources: {} },
    }
  - {
      apiVersion: apiregistration.k8s.io/v1,
      kind: APIService,
      metadata: { name: v1.none.example.com },
      spec:
        {
          <<: *client,
          group: none.example.com,
          version: v1,
          groupPriorityMinimum: 1,
          versionPriority: 1,
        },
    }
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: { name: gadgets.example.com }
    spec: &definition
      group: example.com
      scope: Cluster
      names: { kind: Gadget, plural: gadgets }
      versions:
        [
          {
            name: v1,
            served: true,
            storage: true,
            schema: { openAPIV3Schema: { type: object } },
          },
        ]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: { name: gizmos.example.com }
    spec:
      <<: *definition
      names: { kind: Gizmo, plural: gizmos }
      preserveUnknownFields: false
      conversion:
        {
          strategy: Webhook,
          webhook: { conversionReviewVersions: [v1], clientConfig: *client },
        }
      versions:
        - name: v1
          served: true
          storage: true
          subresources: { status: {} }
          additionalPrinterColumns:
            [{ name: A, type: string, jsonPath: .a, priority: 0 }]
          schema:
            openAPIV3Schema:
              type: object
              required: []
              properties:
                a:
                  {
                    type: number,
                    minimum: 0.0,
                    default: 0,
                    nullable: false,
                    description: '',
                  }
                b: { type: object, default: {}, additionalProperties: true }
  - {
      apiVersion: flowcontrol.apiserver.k8s.io/v1,
      kind: FlowSchema,
      metadata: { name: minimal },
      spec: { priorityLevelConfiguration: { name: full } },
    }
  - {
      apiVersion: flowcontrol.apiserver.k8s.io/v1,
      kind: PriorityLevelConfiguration,
      metadata: { name: full },
      spec:
        {
          type: Limited,
          limited: { limitResponse: { type: Queue, queuing: {} } },
        },
    }
  - {
      apiVersion: resource.k8s.io/v1,
      kind: DeviceClass,
      metadata: { name: minimal },
      spec: {},
    }
  - {
      apiVersion: resource.k8s.io/v1,
      kind: ResourceClaim,
      metadata: { name: full },
      spec:
        &devices {
          devices:
            {
              requests:
                [
                  { name: a, exactly: { deviceClassName: a } },
                  {
                    name: b,
                    firstAvailable: [{ name: a, deviceClassName: a }],
                  },
                ],
            },
        },
    }
  - {
      apiVersion: resource.k8s.io/v1,
      kind: ResourceClaimTemplate,
      metadata: { name: full },
      spec: { spec: *devices },
    }
