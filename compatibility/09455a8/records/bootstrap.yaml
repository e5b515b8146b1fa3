# web has every file that Nodedeck writes. patched had a patch directory of its own.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: bootstrap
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
  name: patched
  namespace: bootstrap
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
  namespace: bootstrap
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
  name: patched-fd129c
  namespace: bootstrap
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"fd129cd4bc4c"}'
spec:
  template:
    spec:
      files:
        - content: |
            podPidsLimit: 4096
          path: /etc/kubernetes/patches/kubeletconfiguration0+merge.yaml
        - content: |
            maxPods: 64
          owner: root:root
          path: /etc/kubernetes/patches/kubeletconfigurationzz-nodedeck+merge.yaml
          permissions: '0644'
      joinConfiguration:
        patches:
          directory: /etc/kubernetes/patches
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: web-3f03df
  namespace: bootstrap
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    nodedeck.dev/created-by: '{"version":1,"change":"3f03dfea9ce2"}'
spec:
  template:
    spec:
      files:
        - content: '{"metadata":{"annotations":{"example.com/rack":"r12"}}}'
          owner: root:root
          path: /etc/nodedeck/node-annotations.json
          permissions: '0600'
        - content: |
            #!/bin/sh
            echo "Grüße" > /etc/motd
          owner: root:root
          path: /etc/nodedeck/startup.sh
          permissions: '0700'
        - content: |
            maxPods: 200
            evictionHard:
              memory.available: 500Mi
              nodefs.available: 10%
              imagefs.available: 15%
              nodefs.inodesFree: 5%
              imagefs.inodesFree: 5%
          owner: root:root
          path: /etc/nodedeck/kubeadm-patches/kubeletconfigurationzz-nodedeck+merge.yaml
          permissions: '0644'
        - content: IyEvYmluL2Jhc2gKZGlza3M9KC9kZXYvc2Q/KQplY2hvICIkeyNkaXNrc1tAXX0iCg==
          encoding: base64
          owner: root:root
          path: /etc/nodedeck/after-join.sh
          permissions: '0700'
      format: cloud-config
      joinConfiguration:
        patches:
          directory: /etc/nodedeck/kubeadm-patches
      postKubeadmCommands:
        - 'for try in $(seq 30); do kubectl --kubeconfig /etc/kubernetes/kubelet.conf patch node "$(kubectl --kubeconfig /etc/kubernetes/kubelet.conf auth whoami -o jsonpath=''{.status.userInfo.username}'' | cut -d: -f3)" --type merge --patch-file /etc/nodedeck/node-annotations.json && break; sleep 2; done'
        - /etc/nodedeck/after-join.sh
      preKubeadmCommands:
        - /etc/nodedeck/startup.sh
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: patched
  namespace: bootstrap
  labels:
    cluster.x-k8s.io/cluster-name: shop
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
      cluster.x-k8s.io/deployment-name: patched
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: shop
        cluster.x-k8s.io/deployment-name: patched
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: patched-fd129c
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: patched
      version: v1.34.3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: web
  namespace: bootstrap
  labels:
    cluster.x-k8s.io/cluster-name: shop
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
          name: web-3f03df
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: web
      version: v1.34.3
