apiVersion: apps/v1
kind: Deployment
metadata:
  name: bocage-replicas
spec:
  # An old replica goes only once a new one has caught up.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  progressDeadlineSeconds: 1800
  selector:
    matchLabels:
      app.kubernetes.io/name: bocage
      app.kubernetes.io/component: replica
  template:
    metadata:
      labels:
        app.kubernetes.io/component: replica
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7413"
    spec:
      terminationGracePeriodSeconds: 45
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: bocage
              app.kubernetes.io/component: replica
      containers:
        - name: bocage
          args: [serve]
          env:
            - {name: BOCAGE_FOLLOW, value: "bocage-coordinator:7411"}
            - {name: BOCAGE_DB, value: /data/copy}
            - {name: BOCAGE_LISTEN, value: "[::]:7411"}
            - {name: BOCAGE_HTTP, value: "[::]:7412"}
            - {name: BOCAGE_METRICS, value: "[::]:7413"}
            - {name: BOCAGE_LOG_FORMAT, value: json}
            - {name: BOCAGE_REQUEST_MB, value: "256"}
            - {name: BOCAGE_TLS_CERT, value: /secrets/tls.crt}
            - {name: BOCAGE_TLS_KEY, value: /secrets/tls.key}
            - {name: BOCAGE_READER_TOKENS, value: /secrets/reader.token}
            - {name: BOCAGE_WORKER_TOKENS, value: /secrets/worker.token}
            - {name: BOCAGE_TLS_CA, value: /secrets/ca.crt}
            - {name: BOCAGE_TOKEN_FILE, value: /secrets/reader.token}
          ports:
            - {name: grpc, containerPort: 7411}
            - {name: https, containerPort: 7412}
            - {name: metrics, containerPort: 7413}
          startupProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          # Go on answering while the pod's address leaves DNS.
          lifecycle:
            preStop:
              sleep: {seconds: 10}
          resources:
            requests: {cpu: 1, memory: 2Gi}
            limits: {cpu: 2, memory: 2Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: data
          ephemeral:
            volumeClaimTemplate:
              spec:
                accessModes: [ReadWriteOnce]
                resources:
                  # Twice the coordinator's: it answers from one copy while it takes the next.
                  requests: {storage: 20Gi}
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret:
                  name: bocage-tls
              - secret:
                  name: bocage-tokens
                  items:
                    - {key: reader.token, path: reader.token}
                    - {key: worker.token, path: worker.token}
---
# Headless, so that a client sees each replica and spreads its calls over them. A cluster IP would
# pin its one connection to one pod.
apiVersion: v1
kind: Service
metadata:
  name: bocage-replicas
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: bocage
    app.kubernetes.io/component: replica
  ports:
    - {name: grpc, port: 7411, targetPort: grpc}
    - {name: https, port: 7412, targetPort: https}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: bocage-replicas
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bocage-replicas}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
  # Each new replica copies the whole database, and is busy while it does.
  behavior:
    scaleUp:
      stabilizationWindowSeconds: 60
      policies: [{type: Pods, value: 2, periodSeconds: 120}]
    scaleDown:
      stabilizationWindowSeconds: 900
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bocage-replicas
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: bocage
      app.kubernetes.io/component: replica
