apiVersion: apps/v1
kind: Deployment
metadata:
  name: bocage-workers
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: bocage
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7413"
        # A worker gives its tasks back, and keeps nothing on disk.
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      containers:
        - name: bocage
          args: [worker]
          env:
            - {name: BOCAGE_COORDINATOR, value: "bocage-coordinator:7411"}
            - {name: BOCAGE_REPLICAS, value: "bocage-replicas:7411"}
            - {name: BOCAGE_METRICS, value: "[::]:7413"}
            - {name: BOCAGE_LOG_FORMAT, value: json}
            - {name: BOCAGE_TLS_CA, value: /secrets/ca.crt}
            - {name: BOCAGE_TOKEN_FILE, value: /secrets/worker.token}
          ports:
            - {name: metrics, containerPort: 7413}
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          # No traffic depends on this. It keeps a rollout from replacing good workers with ones
          # that cannot reach the coordinator.
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 1, memory: 1536Mi}
            limits: {cpu: 2, memory: 2Gi}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret:
                  name: bocage-tls
                  items: [{key: ca.crt, path: ca.crt}]
              - secret:
                  name: bocage-tokens
                  items: [{key: worker.token, path: worker.token}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: bocage-workers
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bocage-workers}
  minReplicas: 1
  maxReplicas: 16
  # A busy worker uses twice its request, so each step nearly triples their number.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
