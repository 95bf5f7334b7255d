# An idle pod through which `kubectl exec` reaches the photos and the backups. It holds their
# volumes to its node, so delete it when you are done.
apiVersion: batch/v1
kind: Job
metadata:
  name: bocage-toolbox
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/component: toolbox
    spec:
      restartPolicy: Never
      containers:
        - name: bocage
          command: [tini, --, sleep, "14400"]
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {cpu: 1, memory: 512Mi}
          volumeMounts:
            - {name: photos, mountPath: /photos}
            - {name: backups, mountPath: /backups}
      volumes:
        - name: photos
          persistentVolumeClaim: {claimName: bocage-photos}
        - name: backups
          persistentVolumeClaim: {claimName: bocage-backups}
