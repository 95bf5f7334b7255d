# Your settings, for the servers, the Secrets and the jobs alike.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
namespace: bocage
images:
  - name: bocage
    newName: registry.invalid/bocage # Where you pushed the image.
    newTag: 0.1.0
