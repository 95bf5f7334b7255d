# Replaces the stopped coordinator's database with the backup that the variable BACKUP names.
# docs/operations.md has the steps.
apiVersion: batch/v1
kind: Job
metadata:
  name: bocage-restore
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/component: restore
    spec:
      restartPolicy: Never
      containers:
        - name: bocage
          args: [restore, /backups/$(BACKUP), --db, /data/bocage.db, --overwrite]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {cpu: 2, memory: 1Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: backups, mountPath: /backups, readOnly: true}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: data-bocage-coordinator-0}
        - name: backups
          persistentVolumeClaim: {claimName: bocage-backups}
