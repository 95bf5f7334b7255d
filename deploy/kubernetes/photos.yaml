# What jobs/train reads, and jobs/toolbox fills.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bocage-photos
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
