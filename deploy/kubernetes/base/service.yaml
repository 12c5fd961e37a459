apiVersion: v1
kind: Service
metadata:
  name: nextmove
spec:
  selector:
    app.kubernetes.io/name: nextmove
  ports:
    - name: http
      port: 80
      targetPort: http
