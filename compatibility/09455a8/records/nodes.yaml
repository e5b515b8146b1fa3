# A node in maintenance, a drain that was cancelled, and one during which Nodedeck was stopped.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: nodes
spec:
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: VSphereCluster
    name: shop
  paused: false
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: in-maintenance
  namespace: nodes
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    cluster.x-k8s.io/skip-remediation: nodedeck.dev/maintenance
spec:
  bootstrap:
    dataSecretName: user-data
  clusterName: shop
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: VSphereMachine
    name: in-maintenance
status:
  nodeRef:
    name: in-maintenance
---
apiVersion: v1
kind: Node
metadata:
  name: in-maintenance
  labels:
    kubernetes.io/hostname: in-maintenance
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: 'true'
    nodedeck.dev/drain: '{"version":1,"id":"3527a0be4c9b","by":"admin","startedAt":"2026-12-27T13:55:33.002Z","heartbeatAt":"2026-12-27T13:55:33.070Z","runner":"c74374e8-65e2-4e59-b1ad-0c7e1f47e068","consent":{},"queue":["in-maintenance"],"phase":"drained","gone":0,"pods":[]}'
    nodedeck.dev/maintenance: '{"version":1,"id":"3527a0be4c9b","by":"admin","reason":"Replacing a disk","since":"2026-12-27T13:55:33.002Z","added":{"cordon":true,"scaleDownDisabled":true}}'
spec:
  unschedulable: true
  taints:
    - key: test
      effect: NoSchedule
    - key: node.kubernetes.io/unschedulable
      effect: NoSchedule
      timeAdded: 2026-12-27T13:55:33Z
status:
  conditions:
    - type: Ready
      status: 'True'
---
apiVersion: v1
kind: Node
metadata:
  name: drain-cancelled
  labels:
    kubernetes.io/hostname: drain-cancelled
  annotations:
    nodedeck.dev/drain: '{"version":1,"id":"c49f2bf7ab2f","by":"admin","startedAt":"2026-12-27T13:55:33.203Z","heartbeatAt":"2026-12-27T13:55:33.580Z","runner":"04146b4e-cfb3-4f98-9096-d5e24a21a164","consent":{"localData":true,"unmanaged":false},"queue":["drain-cancelled"],"phase":"cancelled","gone":1,"pods":[{"namespace":"default","name":"debug-796342","state":"left","reason":"It would be gone for good, having no controller."},{"namespace":"default","name":"payments-cf9971-5ftjk","state":"held","reason":"The disruption budget budget-d6990f needs 1 healthy pods and has 1 currently","budget":"budget-d6990f"}],"cancelledBy":"admin"}'
spec:
  unschedulable: true
  taints:
    - key: test
      effect: NoSchedule
    - key: node.kubernetes.io/unschedulable
      effect: NoSchedule
      timeAdded: 2026-12-27T13:55:33Z
status:
  conditions:
    - type: Ready
      status: 'True'
---
apiVersion: v1
kind: Node
metadata:
  name: drain-interrupted
  labels:
    kubernetes.io/hostname: drain-interrupted
  annotations:
    nodedeck.dev/drain: '{"version":1,"id":"f3cbda7cc21b","by":"admin","startedAt":"2026-12-27T13:55:33.652Z","heartbeatAt":"2026-12-27T13:55:33.810Z","runner":"47b341ac-3ee6-4799-8092-0a3a6df717e9","consent":{},"queue":["drain-interrupted"],"phase":"interrupted","gone":0,"pods":[{"namespace":"default","name":"orders-15d2c1-dn697","state":"held","reason":"The disruption budget budget-c69fb7 needs 1 healthy pods and has 1 currently","budget":"budget-c69fb7"}],"message":"Nodedeck was stopped."}'
spec:
  unschedulable: true
  taints:
    - key: test
      effect: NoSchedule
    - key: node.kubernetes.io/unschedulable
      effect: NoSchedule
      timeAdded: 2026-12-27T13:55:33Z
status:
  conditions:
    - type: Ready
      status: 'True'
