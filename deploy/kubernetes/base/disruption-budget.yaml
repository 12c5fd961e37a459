apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nextmove
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: nextmove
