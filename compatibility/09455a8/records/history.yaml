# web scales from zero, and got 4 CPUs and then a failure domain. ignition boots from a Secret.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: history
spec:
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: VSphereCluster
    name: shop
  paused: false
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  name: ignition
  namespace: history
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
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  name: web
  namespace: history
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
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  name: web-d549ef
  namespace: history
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"d549ef4d7bcc"}'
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
      numCPUs: 4
      os: Linux
      powerOffMode: trySoft
      resourcePool: kubernetes
      server: vcenter.corp.example
      template: ubuntu-2404-kube-v1.34.3
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: web
  namespace: history
spec:
  template:
    spec:
      format: cloud-config
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: ignition
  namespace: history
  labels:
    cluster.x-k8s.io/cluster-name: shop
spec:
  clusterName: shop
  replicas: 0
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: shop
      cluster.x-k8s.io/deployment-name: ignition
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: shop
        cluster.x-k8s.io/deployment-name: ignition
    spec:
      bootstrap:
        dataSecretName: ignition-user-data
      clusterName: shop
      failureDomain: zone-b
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: ignition
      version: v1.34.3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: web
  namespace: history
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: '4'
    capacity.cluster-autoscaler.kubernetes.io/memory: 8192Mi
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '3'
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '0'
    nodedeck.dev/rollout: '{"version":1,"revisionHistoryLimit":5}'
spec:
  clusterName: shop
  replicas: 2
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: shop
      cluster.x-k8s.io/deployment-name: web
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: shop
        cluster.x-k8s.io/deployment-name: web
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: web
      clusterName: shop
      failureDomain: zone-a
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: web-d549ef
      version: v1.34.3
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-history.machinedeployment.ignition
  namespace: history
  labels:
    cluster.x-k8s.io/cluster-name: shop
    nodedeck.dev/history: ''
  ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      name: ignition
      uid: 6bf8fdfd-326d-4ed0-bb83-b7e3c3b66787
data:
  history.json: '{"version":1,"group":"ignition","current":2,"revisions":[{"blueprint":{"version":"v1.34.3","failureDomain":null,"infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"ignition"},"dataSecretName":"ignition-user-data"},"successor":{"version":"v1.34.3","failureDomain":"zone-b","infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"ignition"},"dataSecretName":"ignition-user-data"},"fullyReady":false,"ready":0,"desired":0,"change":"4ba56596ac6c","replacedAt":"2026-12-27T13:55:25.394Z","replacedBy":"admin","number":1}]}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-history.machinedeployment.web
  namespace: history
  labels:
    cluster.x-k8s.io/cluster-name: shop
    nodedeck.dev/history: ''
  ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      name: web
      uid: d13451f8-fcc6-4a75-8bf4-383e01a47d7f
data:
  history.json: '{"version":1,"group":"web","current":3,"revisions":[{"blueprint":{"version":"v1.34.3","failureDomain":null,"infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"web-d549ef"},"bootstrap":{"group":"bootstrap.cluster.x-k8s.io","kind":"KubeadmConfigTemplate","name":"web"}},"successor":{"version":"v1.34.3","failureDomain":"zone-a","infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"web-d549ef"},"bootstrap":{"group":"bootstrap.cluster.x-k8s.io","kind":"KubeadmConfigTemplate","name":"web"}},"capacity":{"cpus":4,"memoryBytes":8589934592},"fullyReady":false,"ready":0,"desired":2,"change":"51fcc8cc7a7b","replacedAt":"2026-12-27T13:55:25.244Z","replacedBy":"admin","number":2},{"number":1,"blueprint":{"version":"v1.34.3","failureDomain":null,"infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"web"},"bootstrap":{"group":"bootstrap.cluster.x-k8s.io","kind":"KubeadmConfigTemplate","name":"web"}},"fullyReady":false,"ready":0,"desired":2,"capacity":{"cpus":2,"memoryBytes":8589934592},"change":"d549ef4d7bcc","replacedAt":"2026-12-27T13:55:25.130Z","replacedBy":"admin","successor":{"version":"v1.34.3","failureDomain":null,"infrastructure":{"group":"infrastructure.cluster.x-k8s.io","kind":"VSphereMachineTemplate","name":"web-d549ef"},"bootstrap":{"group":"bootstrap.cluster.x-k8s.io","kind":"KubeadmConfigTemplate","name":"web"}}}]}'
