# Each kind with as little as the server takes, and then with every struct that has a default.
apiVersion: v1
kind: List
items:
  - {
      apiVersion: apps/v1,
      kind: Deployment,
      metadata: { name: minimal },
      spec:
        &minimal {
          selector: { matchLabels: { app: a } },
          template:
            &template {
              metadata: { labels: { app: a } },
              spec: &pod { containers: [{ name: a, image: a }] },
            },
        },
    }
  - {
      apiVersion: apps/v1,
      kind: StatefulSet,
      metadata: { name: minimal },
      spec: *minimal,
    }
  - {
      apiVersion: apps/v1,
      kind: DaemonSet,
      metadata: { name: minimal },
      spec: *minimal,
    }
  - {
      apiVersion: apps/v1,
      kind: ReplicaSet,
      metadata: { name: minimal },
      spec: *minimal,
    }
  - {
      apiVersion: v1,
      kind: ReplicationController,
      metadata: { name: minimal },
      spec: { template: *template },
    }
  - {
      apiVersion: v1,
      kind: PodTemplate,
      metadata: { name: minimal },
      template: *template,
    }
  - { apiVersion: v1, kind: Pod, metadata: { name: minimal }, spec: *pod }
  - {
      apiVersion: batch/v1,
      kind: Job,
      metadata: { name: minimal },
      spec: &job { template: { spec: { <<: *pod, restartPolicy: Never } } },
    }
  - {
      apiVersion: batch/v1,
      kind: CronJob,
      metadata: { name: minimal },
      spec: { schedule: '@daily', jobTemplate: { spec: *job } },
    }
  - apiVersion: v1
    kind: Pod
    metadata: { name: full }
    spec: &fullPod
      hostNetwork: true
      hostPID: false
      serviceAccount: web
      dnsConfig: { options: [{ name: ndots, value: '2' }, { name: edns0 }] }
      hostAliases: [{ ip: 10.0.0.1, hostnames: [db] }]
      imagePullSecrets: [{ name: registry }]
      tolerations: [{ key: spot }, { operator: Exists, effect: NoSchedule }]
      securityContext: { seccompProfile: { type: RuntimeDefault }, sysctls: [] }
      affinity:
        nodeAffinity: {}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            [{ topologyKey: zone, labelSelector: {} }]
      topologySpreadConstraints:
        [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule }]
      initContainers:
        [
          {
            name: init,
            image: 'localhost:5000/init',
            restartPolicy: Always,
            resources: { limits: { cpu: 0.0001 } },
          },
        ]
      containers:
        - { name: placeholder, image: '${IMAGE}' }
        - { name: capitals, image: 'example.com/App:latest' }
        - name: digest
          image: a@sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
        - name: a
          image: a:1
          ports: [{ containerPort: 80 }, { containerPort: 80, protocol: UDP }]
          resources: { limits: { cpu: 1, memory: 1Gi }, requests: { cpu: 0.5 } }
          resizePolicy: [{ resourceName: cpu, restartPolicy: NotRequired }]
          securityContext: { capabilities: {} }
          envFrom: [{ secretRef: { name: a } }]
          env:
            - {
                name: A,
                valueFrom: { fieldRef: &field { fieldPath: metadata.name } },
              }
            - {
                name: B,
                valueFrom:
                  {
                    resourceFieldRef:
                      &resource { containerName: a, resource: limits.cpu },
                  },
              }
            - { name: C, valueFrom: { configMapKeyRef: { name: a, key: a } } }
            - { name: D, value: '' }
          livenessProbe: { httpGet: { port: 80 } }
          readinessProbe: { grpc: { port: 80 } }
          startupProbe: { tcpSocket: { port: 80 } }
          lifecycle:
            {
              postStart: { httpGet: { port: 80 } },
              preStop: { sleep: { seconds: 0 } },
            }
          volumeMounts:
            [{ name: bare, mountPath: /a, readOnly: false, subPath: '' }]
      volumes:
        - { name: bare }
        - { name: empty, emptyDir: { sizeLimit: 0.5Gi } }
        - { name: host, hostPath: { path: /a } }
        - { name: secret, secret: { secretName: a } }
        - { name: config, configMap: { name: a } }
        - {
            name: downward,
            downwardAPI:
              &downward {
                items:
                  [
                    { path: a, fieldRef: *field },
                    { path: b, resourceFieldRef: *resource },
                  ],
              },
          }
        - {
            name: projected,
            projected:
              {
                sources:
                  [
                    { serviceAccountToken: { path: t } },
                    { downwardAPI: *downward },
                  ],
              },
          }
        - {
            name: ephemeral,
            ephemeral:
              {
                volumeClaimTemplate:
                  {
                    spec:
                      &claim {
                        accessModes: [ReadWriteOnce],
                        resources: { requests: { storage: 1Gi } },
                      },
                  },
              },
          }
        - { name: csi, csi: { driver: csi.example.com } }
        - {
            name: iscsi,
            iscsi:
              {
                targetPortal: 10.0.0.1,
                iqn: 'iqn.2001-04.com.example:a',
                lun: 0,
              },
          }
        - { name: rbd, rbd: { monitors: [a], image: a } }
        - {
            name: azure,
            azureDisk: { diskName: a, diskURI: 'https://example.com/a.vhd' },
          }
        - {
            name: scale,
            scaleIO:
              { gateway: a, system: a, volumeName: a, secretRef: { name: a } },
          }
  - apiVersion: v1
    kind: Pod
    metadata: { name: pod-level }
    spec:
      resources: { limits: { cpu: 2, memory: 1Gi } }
      containers: [{ name: a, image: a, resources: { requests: { cpu: 1 } } }]
  - apiVersion: v1
    kind: Pod
    metadata:
      {
        name: label-keys,
        labels: { app: a },
        annotations:
          { container.apparmor.security.beta.kubernetes.io/a: runtime/default },
      }
    spec:
      <<: *pod
      topologySpreadConstraints:
        [
          {
            maxSkew: 1,
            topologyKey: zone,
            whenUnsatisfiable: DoNotSchedule,
            labelSelector: {},
            matchLabelKeys: [app],
          },
        ]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            [{ topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [app] }]
  - {
      apiVersion: apps/v1,
      kind: Deployment,
      metadata: { name: full },
      spec:
        {
          <<: *minimal,
          template: { <<: *template, spec: *fullPod },
          strategy: { rollingUpdate: { maxSurge: 0 } },
        },
    }
  - {
      apiVersion: apps/v1,
      kind: Deployment,
      metadata: { name: recreate },
      spec: { <<: *minimal, strategy: { type: Recreate } },
    }
  - {
      apiVersion: apps/v1,
      kind: DaemonSet,
      metadata: { name: full },
      spec:
        {
          <<: *minimal,
          updateStrategy: { rollingUpdate: { maxUnavailable: 10% } },
        },
    }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: full }
    spec:
      <<: *minimal
      ordinals: {}
      updateStrategy: { type: RollingUpdate, rollingUpdate: {} }
      persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete }
      volumeClaimTemplates: [{ metadata: { name: data }, spec: *claim }]
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: full }
    spec:
      template: { <<: *template, spec: { <<: *pod, restartPolicy: Never } }
      completionMode: Indexed
      completions: 2
      backoffLimitPerIndex: 1
      podFailurePolicy:
        {
          rules:
            [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }],
        }
  - {
      apiVersion: batch/v1,
      kind: Job,
      metadata: { name: parallel },
      spec: { <<: *job, parallelism: 2 },
    }
  - {
      apiVersion: autoscaling/v1,
      kind: HorizontalPodAutoscaler,
      metadata: { name: first },
      spec:
        &scaler {
          maxReplicas: 2,
          scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: a },
        },
    }
  - {
      apiVersion: autoscaling/v2,
      kind: HorizontalPodAutoscaler,
      metadata: { name: minimal },
      spec: *scaler,
    }
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: { name: full }
    spec:
      <<: *scaler
      behavior: {}
      metrics:
        - {
            type: Pods,
            pods:
              {
                metric: { name: a },
                target: { type: AverageValue, averageValue: 0.5 },
              },
          }
        - {
            type: External,
            external:
              { metric: { name: a }, target: { type: Value, value: 1000 } },
          }
        - {
            type: Object,
            object:
              {
                metric: { name: a },
                describedObject: { kind: Service, name: a },
                target: { type: AverageValue, averageValue: 1 },
              },
          }
  - {
      apiVersion: policy/v1,
      kind: PodDisruptionBudget,
      metadata: { name: minimal },
    }
