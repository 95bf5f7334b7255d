# Adds workers as soon as tasks of training or indexing wait. It needs an adapter that offers the
# coordinator's gauge as an external metric. The CPU target stays, and keeps the workers while they
# are busy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: HorizontalPodAutoscaler
      name: bocage-workers
    patch: |
      - op: add
        path: /spec/metrics/-
        value:
          type: External
          external:
            metric: {name: bocage_pending_tasks}
            target: {type: AverageValue, averageValue: 4}
