# A namespace's terms, set twice, and a workload for each way of having its own.
apiVersion: v1
kind: Namespace
metadata:
  name: placement
  labels:
    kubernetes.io/metadata.name: placement
  annotations:
    nodedeck.dev/placement: '{"version":1,"scheduling":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["shop"]}]}}],"preferred":[{"weight":50,"term":{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"zone","operator":"In","values":["a"]}]}}}],"replace":false},"tolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}]},"previous":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["batch"]}]}}],"preferred":[],"replace":false}}}'
spec:
  finalizers:
    - kubernetes
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: adopted
  namespace: placement
  annotations:
    deployment.kubernetes.io/revision: '3'
    nodedeck.dev/placement: '{"version":1,"scheduling":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"disk","operator":"In","values":["ssd"]}]}}],"preferred":[],"replace":false}},"adopted":true,"inherited":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["shop"]}]}}],"preferred":[{"weight":50,"term":{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"zone","operator":"In","values":["a"]}]}}}],"replace":false},"tolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}]},"addedTolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}],"previous":{"level":"namespace"}}'
spec:
  replicas: 0
  selector:
    matchLabels:
      app: adopted
  template:
    metadata:
      labels:
        app: adopted
    spec:
      containers:
        - name: app
          image: app:1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 0
      dnsPolicy: ClusterFirst
      securityContext: {}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: tier
                    operator: In
                    values:
                      - shop
                  - key: disk
                    operator: In
                    values:
                      - ssd
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              preference:
                matchExpressions:
                  - key: zone
                    operator: In
                    values:
                      - a
      schedulerName: default-scheduler
      tolerations:
        - key: dedicated
          operator: Equal
          value: shop
          effect: NoExecute
          tolerationSeconds: 60
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 25%
      maxSurge: 25%
  revisionHistoryLimit: 10
  progressDeadlineSeconds: 600
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: converted
  namespace: placement
  annotations:
    deployment.kubernetes.io/revision: '4'
    nodedeck.dev/placement: '{"version":1,"scheduling":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"disk","operator":"In","values":["nvme"]}]}}],"preferred":[],"replace":false}},"inherited":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["shop"]}]}}],"preferred":[{"weight":50,"term":{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"zone","operator":"In","values":["a"]}]}}}],"replace":false},"tolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}]},"addedTolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}],"converted":{"disk":"nvme"},"previous":{"level":"workload","template":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["shop"]}]}}],"preferred":[{"weight":50,"term":{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"zone","operator":"In","values":["a"]}]}}}],"replace":false}},"placed":{"scheduling":{"nodeAffinity":{"required":[],"preferred":[],"replace":false}},"adopted":true,"inherited":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["shop"]}]}}],"preferred":[{"weight":50,"term":{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"zone","operator":"In","values":["a"]}]}}}],"replace":false},"tolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}]},"addedTolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}]}}}'
spec:
  replicas: 0
  selector:
    matchLabels:
      app: converted
  template:
    metadata:
      labels:
        app: converted
    spec:
      containers:
        - name: app
          image: app:1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 0
      dnsPolicy: ClusterFirst
      securityContext: {}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: tier
                    operator: In
                    values:
                      - shop
                  - key: disk
                    operator: In
                    values:
                      - nvme
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              preference:
                matchExpressions:
                  - key: zone
                    operator: In
                    values:
                      - a
      schedulerName: default-scheduler
      tolerations:
        - key: dedicated
          operator: Equal
          value: shop
          effect: NoExecute
          tolerationSeconds: 60
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 25%
      maxSurge: 25%
  revisionHistoryLimit: 10
  progressDeadlineSeconds: 600
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: replacing
  namespace: placement
  annotations:
    deployment.kubernetes.io/revision: '4'
    nodedeck.dev/placement: '{"version":1,"scheduling":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"gpu","operator":"Exists"},{"key":"cores","operator":"Gt","values":["8"]}]}},{"topologyKey":"","labelSelector":{"matchExpressions":[]},"matchFields":[{"key":"metadata.name","operator":"In","values":["big-1"]}]}],"preferred":[],"replace":true}},"previous":{"level":"workload","template":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["shop"]}]}}],"preferred":[{"weight":50,"term":{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"zone","operator":"In","values":["a"]}]}}}],"replace":false}},"placed":{"scheduling":{"nodeAffinity":{"required":[],"preferred":[],"replace":false}},"adopted":true,"inherited":{"nodeAffinity":{"required":[{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"tier","operator":"In","values":["shop"]}]}}],"preferred":[{"weight":50,"term":{"topologyKey":"","labelSelector":{"matchExpressions":[{"key":"zone","operator":"In","values":["a"]}]}}}],"replace":false},"tolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}]},"addedTolerations":[{"key":"dedicated","operator":"Equal","value":"shop","effect":"NoExecute","tolerationSeconds":60}]}}}'
spec:
  replicas: 0
  selector:
    matchLabels:
      app: replacing
  template:
    metadata:
      labels:
        app: replacing
    spec:
      containers:
        - name: app
          image: app:1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          imagePullPolicy: IfNotPresent
      restartPolicy: Always
      terminationGracePeriodSeconds: 0
      dnsPolicy: ClusterFirst
      securityContext: {}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: gpu
                    operator: Exists
                  - key: cores
                    operator: Gt
                    values:
                      - '8'
              - matchFields:
                  - key: metadata.name
                    operator: In
                    values:
                      - big-1
      schedulerName: default-scheduler
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 25%
      maxSurge: 25%
  revisionHistoryLimit: 10
  progressDeadlineSeconds: 600
