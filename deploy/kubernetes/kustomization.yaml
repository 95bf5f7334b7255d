apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - coordinator.yaml
  - workers.yaml
  - replicas.yaml
  - backup.yaml
  - photos.yaml
  - network-policies.yaml
components:
  - common
  - site
  # - task-autoscaling
