# One folder for each bundle. Keep the old ones: a rollback needs them.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: nextmove-models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
