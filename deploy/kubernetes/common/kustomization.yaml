# What every pod has: Pod Security "restricted", and a read-only root with a scratch folder.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs:
      app.kubernetes.io/name: bocage
    includeTemplates: true
patches:
  - path: pod.yaml
    target:
      kind: StatefulSet|Deployment|Job
  - path: cron-pod.yaml
    target:
      kind: CronJob
