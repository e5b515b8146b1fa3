apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-viewer
rules:
  {{- include "nodedeck.viewerRules" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-proposer
rules:
  {{- include "nodedeck.proposerRules" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-operator
rules:
  {{- include "nodedeck.proposerRules" . | nindent 2 }}
  - apiGroups: {{ include "nodedeck.clusterApiGroups" . }}
    resources: ['*']
    verbs: [create, patch, delete]
  # The history of groups, and the autoscaler's priorities.
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [get, list, create, patch]
  - apiGroups: ['']
    resources: [nodes]
    verbs: [patch, delete]
  # Patching a pod is for the finalizers that hold up a drain.
  - apiGroups: ['']
    resources: [pods]
    verbs: [patch, delete]
  - apiGroups: ['']
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: ['']
    resources: [pods/log]
    verbs: [get]
  # Before an upgrade, the API server's metrics tell which removed APIs are still in use.
  - nonResourceURLs: [/metrics]
    verbs: [get]
  # Placement.
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [patch]
  - apiGroups: [apps, batch]
    resources: [cronjobs, daemonsets, deployments, statefulsets]
    verbs: [patch]
  # A MachineConfig holds the pull secret for whoever reads it with kubectl, so viewers do not get it.
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigs]
    verbs: [get, list]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [patch]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [kubeletconfigs]
    verbs: [create, patch, delete]
{{- range $role, $groups := dict "viewer" .Values.viewers "proposer" .Values.proposers "operator" .Values.operators }}
{{- if $groups }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $.Release.Name }}-{{ $role }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $.Release.Name }}-{{ $role }} }
subjects:
  {{- range $groups }}
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }} }
  {{- end }}
{{- end }}
{{- end }}
