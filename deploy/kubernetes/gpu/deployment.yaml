apiVersion: apps/v1
kind: Deployment
metadata:
  name: nextmove
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: nextmove
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: nextmove
          resources:
            requests:
              memory: 3Gi
            limits:
              memory: 6Gi
              nvidia.com/gpu: "1"
