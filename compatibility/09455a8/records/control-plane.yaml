# A control plane whose NTP server was changed.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: control-plane
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: shop
  paused: false
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  name: shop
  namespace: control-plane
spec:
  template:
    spec:
      cloneMode: fullClone
      datacenter: dc-1
      datastore: vsan-1
      diskGiB: 40
      folder: kubernetes
      memoryMiB: 8192
      network:
        devices:
          - dhcp4: true
            networkName: k8s-nodes
      numCPUs: 2
      os: Linux
      powerOffMode: trySoft
      resourcePool: kubernetes
      server: vcenter.corp.example
      template: ubuntu-2404-kube-v1.34.3
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: shop-before-a53a07
  namespace: control-plane
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"a53a07bb37a3"}'
  ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: shop
      uid: 6d27b707-30f6-46d6-8968-643c95e0dab7
spec:
  template:
    spec:
      ntp:
        enabled: true
        servers:
          - old.example.com
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: shop
  namespace: control-plane
  labels:
    cluster.x-k8s.io/cluster-name: shop
spec:
  kubeadmConfigSpec:
    ntp:
      enabled: true
      servers:
        - new.example.com
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: shop
  replicas: 3
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
      type: RollingUpdate
  version: v1.34.3
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-history.kubeadmcontrolplane.shop
  namespace: control-plane
  labels:
    cluster.x-k8s.io/cluster-name: shop
    nodedeck.dev/history: ''
  ownerReferences:
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      name: shop
      uid: 6d27b707-30f6-46d6-8968-643c95e0dab7
data:
  history.json: '{"version":1,"group":"shop","current":2,"revisions":[{"blueprint":{"version":"v1.34.3","failureDomain":null,"infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"shop"},"bootstrap":{"group":"bootstrap.cluster.x-k8s.io","kind":"KubeadmConfigTemplate","name":"shop-before-a53a07"}},"successor":{"version":"v1.34.3","failureDomain":null,"infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"shop"}},"fullyReady":false,"ready":0,"desired":3,"change":"a53a07bb37a3","replacedAt":"2026-12-27T13:55:26.399Z","replacedBy":"admin","number":1}]}'
