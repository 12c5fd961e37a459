# A second deployment, nextmove-gpu, beside the base's and on the same volume of bundles.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
nameSuffix: -gpu
labels:
  # Or each Service would send requests to the other's pods.
  - pairs:
      app.kubernetes.io/name: nextmove-gpu
    includeSelectors: true
patches:
  - path: deployment.yaml
  - target: {kind: HorizontalPodAutoscaler}
    patch: |-
      - {op: replace, path: /spec/minReplicas, value: 1}
      - {op: replace, path: /spec/maxReplicas, value: 2}
  - patch: |-
      $patch: delete
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: nextmove-models}
images:
  - name: registry.example/nextmove
    newTag: 0.2.0-gpu
