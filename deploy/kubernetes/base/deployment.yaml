apiVersion: apps/v1
kind: Deployment
metadata:
  name: nextmove
spec:
  # No `replicas`: the autoscaler owns it.
  selector:
    matchLabels:
      app.kubernetes.io/name: nextmove
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nextmove
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "3000"
    spec:
      # Service links would add variables named NEXTMOVE_*, among the service's own settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: nextmove
      containers:
        - name: nextmove
          image: nextmove
          env:
            # A folder on the models volume. Changing it rolls the bundle out.
            - name: NEXTMOVE_MODELS
              value: /models/v1
            - name: NEXTMOVE_WORKERS
              value: "1"
            - name: NEXTMOVE_API_KEYS
              valueFrom:
                secretKeyRef:
                  name: nextmove
                  key: api-keys
          ports:
            - name: http
              containerPort: 3000
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
            limits:
              # None for CPU: a large batch would use up the quota, and stall the single requests.
              memory: 3Gi
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop: # Keep answering until every node has stopped sending requests here.
              sleep: {seconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: nextmove-models, readOnly: true}
        - name: tmp
          emptyDir: {sizeLimit: 512Mi}
