# An example: stores the photos in the volume's folder train/, and has the workers learn them.
apiVersion: batch/v1
kind: Job
metadata:
  name: bocage-train
spec:
  # It outlasts a restart of the coordinator, and an unreadable photo would only fail it again.
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/component: train
    spec:
      restartPolicy: Never
      containers:
        - name: bocage
          args: [train, /photos/train, --json]
          env:
            - {name: BOCAGE_SERVER, value: "bocage-coordinator:7411"}
            - {name: BOCAGE_TLS_CA, value: /secrets/ca.crt}
            - {name: BOCAGE_TOKEN_FILE, value: /secrets/writer.token}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: 1, memory: 1Gi}
          volumeMounts:
            - {name: photos, mountPath: /photos, readOnly: true}
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: photos
          persistentVolumeClaim: {claimName: bocage-photos}
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret:
                  name: bocage-tls
                  items: [{key: ca.crt, path: ca.crt}]
              - secret:
                  name: bocage-tokens
                  items: [{key: writer.token, path: writer.token}]
