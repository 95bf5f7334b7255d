# Bocage's pods accept nothing but scrapes, and reach nothing but DNS, unless allowed below.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bocage
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bocage}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {bocage/monitoring: "true"}
      ports: [{port: 7413}]
  egress:
    # To any address, since a node's own DNS cache is no pod that a selector could name.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bocage-to-coordinator
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bocage}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [worker, replica, backup, train]}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: bocage, app.kubernetes.io/component: coordinator}
      ports: [{port: 7411}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bocage-coordinator
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bocage, app.kubernetes.io/component: coordinator}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: bocage}
      ports: [{port: 7411}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bocage-workers-to-replicas
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bocage, app.kubernetes.io/component: worker}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: bocage, app.kubernetes.io/component: replica}
      ports: [{port: 7411}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bocage-replicas
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bocage, app.kubernetes.io/component: replica}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: bocage, app.kubernetes.io/component: worker}
      ports: [{port: 7411}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bocage-clients
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bocage}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [coordinator, replica]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {bocage/clients: "true"}
      ports: [{port: 7411}, {port: 7412}]
