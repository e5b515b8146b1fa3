# A group made from default, then default made a template only, and the priorities exported.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: family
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
  name: default
  namespace: family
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
  name: web-b933cf
  namespace: family
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"b933cfc14808"}'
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
  name: default
  namespace: family
spec:
  template:
    spec:
      format: cloud-config
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: web-b933cf
  namespace: family
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"b933cfc14808"}'
spec:
  template:
    spec:
      format: cloud-config
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: default
  namespace: family
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/family: '{"version":1,"useAsTemplateOnly":true}'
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
      cluster.x-k8s.io/deployment-name: default
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: shop
        cluster.x-k8s.io/deployment-name: default
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: default
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: default
      version: v1.34.3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: web
  namespace: family
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"b933cfc14808"}'
    nodedeck.dev/family: '{"version":1,"os":"Windows","overrides":["/minReadySeconds","/progressDeadlineSeconds","/revisionHistoryLimit"]}'
    nodedeck.dev/rollout: '{"version":1,"progressDeadlineSeconds":900,"revisionHistoryLimit":5}'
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
          name: web-b933cf
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: web-b933cf
      minReadySeconds: 30
      version: v1.34.3
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-autoscaler-priority-expander
  namespace: kube-system
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"c1d7ff1fbaf7"}'
data:
  priorities: |
    # Written by Nodedeck. The highest number wins.
    10:
      - '^MachineDeployment/family/web$'
---
apiVersion: v1
kind: Event
metadata:
  name: web-b933cf.kubeadmconfigtemplate.b933cfc14808
  namespace: family
  labels:
    cluster.x-k8s.io/cluster-name: shop
    nodedeck.dev/change: b933cfc14808
  annotations:
    nodedeck.dev/user: admin
involvedObject:
  kind: KubeadmConfigTemplate
  namespace: family
  name: web-b933cf
  apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
reason: Changed
message: 'Add web, by admin: Replicas requested, Kubernetes version, Strategy, maxSurge, maxUnavailable, progressDeadlineSeconds, revisionHistoryLimit, cloneMode and 13 more'
source:
  component: nodedeck
firstTimestamp: 2026-12-27T13:55:24Z
lastTimestamp: 2026-12-27T13:55:24Z
count: 1
type: Normal
eventTime: null
action: create
reportingComponent: ''
reportingInstance: ''
---
apiVersion: v1
kind: Event
metadata:
  name: web-b933cf.vspheremachinetemplate.b933cfc14808
  namespace: family
  labels:
    cluster.x-k8s.io/cluster-name: shop
    nodedeck.dev/change: b933cfc14808
  annotations:
    nodedeck.dev/user: admin
involvedObject:
  kind: VSphereMachineTemplate
  namespace: family
  name: web-b933cf
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
reason: Changed
message: 'Add web, by admin: Replicas requested, Kubernetes version, Strategy, maxSurge, maxUnavailable, progressDeadlineSeconds, revisionHistoryLimit, cloneMode and 13 more'
source:
  component: nodedeck
firstTimestamp: 2026-12-27T13:55:24Z
lastTimestamp: 2026-12-27T13:55:24Z
count: 1
type: Normal
eventTime: null
action: create
reportingComponent: ''
reportingInstance: ''
---
apiVersion: v1
kind: Event
metadata:
  name: web.machinedeployment.b933cfc14808
  namespace: family
  labels:
    cluster.x-k8s.io/cluster-name: shop
    nodedeck.dev/change: b933cfc14808
  annotations:
    nodedeck.dev/user: admin
involvedObject:
  kind: MachineDeployment
  namespace: family
  name: web
  apiVersion: cluster.x-k8s.io/v1beta2
reason: Changed
message: 'Add web, by admin: Replicas requested, Kubernetes version, Strategy, maxSurge, maxUnavailable, progressDeadlineSeconds, revisionHistoryLimit, cloneMode and 13 more'
source:
  component: nodedeck
firstTimestamp: 2026-12-27T13:55:24Z
lastTimestamp: 2026-12-27T13:55:24Z
count: 1
type: Normal
eventTime: null
action: create
reportingComponent: ''
reportingInstance: ''
