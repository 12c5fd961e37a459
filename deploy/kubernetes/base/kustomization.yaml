apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - models-volume.yaml
images:
  - name: nextmove
    newName: registry.example/nextmove # where you pushed the image
    newTag: 0.2.0
