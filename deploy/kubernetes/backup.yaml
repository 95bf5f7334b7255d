apiVersion: batch/v1
kind: CronJob
metadata:
  name: bocage-backup
spec:
  schedule: "17 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 6
      activeDeadlineSeconds: 21600 # A stuck backup must not hold up the next.
      template:
        metadata:
          labels:
            app.kubernetes.io/component: backup
        spec:
          restartPolicy: Never
          containers:
            - name: bocage
              args: [backup, /backups/, --keep, "7"]
              env:
                - {name: BOCAGE_SERVER, value: "bocage-coordinator:7411"}
                - {name: BOCAGE_TLS_CA, value: /secrets/ca.crt}
                - {name: BOCAGE_TOKEN_FILE, value: /secrets/reader.token}
              resources:
                requests: {cpu: 250m, memory: 256Mi}
                limits: {cpu: 1, memory: 1Gi}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: secrets, mountPath: /secrets, readOnly: true}
          volumes:
            - name: backups
              persistentVolumeClaim: {claimName: bocage-backups}
            - name: secrets
              projected:
                defaultMode: 0440
                sources:
                  - secret:
                      name: bocage-tls
                      items: [{key: ca.crt, path: ca.crt}]
                  - secret:
                      name: bocage-tokens
                      items: [{key: reader.token, path: reader.token}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bocage-backups
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 40Gi}
