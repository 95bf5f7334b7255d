# The files of deploy/make-secrets, as Secrets. The authority's key stays out of the cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
components: [../kubernetes/site]
# With fixed names, any other source of Secrets can take this one's place.
generatorOptions:
  disableNameSuffixHash: true
secretGenerator:
  - name: bocage-tls
    type: kubernetes.io/tls
    files: [ca.crt, tls.crt, tls.key]
  - name: bocage-tokens
    files: [reader.token, writer.token, worker.token]
