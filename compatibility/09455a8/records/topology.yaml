# A group of a ClusterClass that got 8 CPUs. One variable may hold a secret.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  name: vsphere-standard-machine
  namespace: management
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
  name: vsphere-standard-worker
  namespace: management
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            - name: cloud-provider
              value: external
          name: '{{ local_hostname }}'
      preKubeadmCommands:
        - hostnamectl set-hostname "{{ ds.meta_data.hostname }}"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: vsphere-standard
  namespace: management
spec:
  controlPlane:
    machineInfrastructure:
      templateRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: VSphereMachineTemplate
        name: vsphere-standard-machine
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: vsphere-standard-control-plane
  infrastructure:
    templateRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: VSphereClusterTemplate
      name: vsphere-standard-cluster
  patches:
    - definitions:
        - jsonPatches:
            - op: add
              path: /spec/template/spec/numCPUs
              valueFrom:
                variable: numCPUs
            - op: add
              path: /spec/template/spec/memoryMiB
              valueFrom:
                variable: memoryMiB
            - op: add
              path: /spec/template/spec/diskGiB
              valueFrom:
                variable: diskGiB
            - op: add
              path: /spec/template/spec/template
              valueFrom:
                variable: image
            - op: add
              path: /spec/template/spec/folder
              valueFrom:
                variable: adminPassword
          selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: VSphereMachineTemplate
            matchResources:
              controlPlane: true
              machineDeploymentClass:
                names:
                  - worker
      name: machines
  variables:
    - name: numCPUs
      required: true
      schema:
        openAPIV3Schema:
          default: 2
          description: Virtual CPUs of a machine.
          minimum: 2
          type: integer
    - name: memoryMiB
      required: true
      schema:
        openAPIV3Schema:
          default: 8192
          description: Memory of a machine, in MiB.
          minimum: 2048
          type: integer
    - name: diskGiB
      required: true
      schema:
        openAPIV3Schema:
          default: 40
          description: System disk of a machine, in GiB.
          minimum: 20
          type: integer
    - name: image
      required: true
      schema:
        openAPIV3Schema:
          default: ubuntu-2404-kube-v1.34.3
          description: The VM template to clone.
          minLength: 1
          type: string
    - name: adminPassword
      required: false
      schema:
        openAPIV3Schema:
          type: string
  workers:
    machineDeployments:
      - bootstrap:
          templateRef:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            name: vsphere-standard-worker
        class: worker
        healthCheck:
          checks:
            nodeStartupTimeoutSeconds: 600
            unhealthyNodeConditions:
              - status: Unknown
                timeoutSeconds: 300
                type: Ready
              - status: 'False'
                timeoutSeconds: 300
                type: Ready
          remediation:
            triggerIf:
              unhealthyLessThanOrEqualTo: 40%
        infrastructure:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: VSphereMachineTemplate
            name: vsphere-standard-machine
        rollout:
          strategy:
            rollingUpdate:
              maxSurge: 2
              maxUnavailable: 0
            type: RollingUpdate
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: management
  namespace: management
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
        - 10.128.0.0/9
  controlPlaneEndpoint:
    host: 127.0.0.1
    port: 30256
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: management-control-plane
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: VSphereCluster
    name: management
  topology:
    classRef:
      name: vsphere-standard
    controlPlane:
      replicas: 1
    variables:
      - name: numCPUs
        value: 2
      - name: memoryMiB
        value: 8192
      - name: diskGiB
        value: 40
      - name: image
        value: ubuntu-2404-kube-v1.34.3
      - name: adminPassword
        value: example
    version: v1.34.3
    workers:
      machineDeployments:
        - class: worker
          healthCheck:
            enabled: false
          metadata:
            labels:
              node-role.kubernetes.io/infra: ''
          name: infra
          replicas: 1
        - class: worker
          metadata:
            labels:
              node-role.kubernetes.io/worker: ''
          name: default
          replicas: 2
        - class: worker
          metadata:
            annotations:
              nodedeck.dev/rollout: '{"version":1,"progressDeadlineSeconds":1200}'
          name: web
          replicas: 1
          variables:
            overrides:
              - name: numCPUs
                value: 8
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: management-web-rt7wz
  namespace: management
  labels:
    cluster.x-k8s.io/cluster-name: management
    topology.cluster.x-k8s.io/deployment-name: web
    topology.cluster.x-k8s.io/owned: ''
  annotations:
    machinedeployment.clusters.x-k8s.io/revision: '1'
    nodedeck.dev/rollout: '{"version":1,"progressDeadlineSeconds":1200}'
  ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      name: management
      uid: 63d4427e-48a4-4265-a1df-b334c5904d80
spec:
  clusterName: management
  replicas: 1
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 2
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: management
      topology.cluster.x-k8s.io/deployment-name: web
      topology.cluster.x-k8s.io/owned: ''
  template:
    metadata:
      annotations:
        nodedeck.dev/rollout: '{"version":1,"progressDeadlineSeconds":1200}'
      labels:
        cluster.x-k8s.io/cluster-name: management
        topology.cluster.x-k8s.io/deployment-name: web
        topology.cluster.x-k8s.io/owned: ''
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: management-web-7m6nv
      clusterName: management
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: management-web-hjcl9
      version: v1.34.3
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-history.machinedeployment.management-web-rt7wz
  namespace: management
  labels:
    cluster.x-k8s.io/cluster-name: management
    nodedeck.dev/history: ''
  ownerReferences:
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      name: management-web-rt7wz
      uid: 2338e02d-b233-47e3-8869-9f86773f1b32
data:
  history.json: '{"version":1,"group":"web","current":2,"revisions":[{"blueprint":{"version":"v1.34.3","failureDomain":null,"class":"vsphere-standard/worker","variables":{"numCPUs":2,"memoryMiB":8192,"diskGiB":40,"image":"ubuntu-2404-kube-v1.34.3"},"withheld":["adminPassword"]},"successor":{"version":"v1.34.3","failureDomain":null,"class":"vsphere-standard/worker","variables":{"numCPUs":8,"memoryMiB":8192,"diskGiB":40,"image":"ubuntu-2404-kube-v1.34.3"},"withheld":["adminPassword"]},"fullyReady":true,"ready":1,"desired":1,"change":"e43363c363d1","replacedAt":"2026-12-27T13:55:31.634Z","replacedBy":"admin","number":1}]}'
