{{- if not .Values.rolesOnly }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "nodedeck.metadata" . | nindent 2 }}
---
# In its own name it writes only Events and its own records. All other writes are made in a user's.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}
rules:
  {{- include "nodedeck.watchedRules" . | nindent 2 }}
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigs]
    verbs: [list, watch]
  # To find the files of an object that Flux or Argo CD manages.
  - apiGroups: [kustomize.toolkit.fluxcd.io, source.toolkit.fluxcd.io, argoproj.io]
    resources: [kustomizations, gitrepositories, applications]
    verbs: [get, list]
  - apiGroups: ['']
    resources: [users, groups]
    verbs: [impersonate]
  - apiGroups: ['']
    resources: [secrets]
    {{- with .Values.rbac.kubeconfigSecrets }}
    resourceNames: {{ toJson . }}
    {{- end }}
    verbs: [get]
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  {{- if include "nodedeck.recordsTimeline" . }}
  # For the timeline: who made a change, and the History of a group that was changed from outside.
  - apiGroups: ['']
    resources: [events]
    verbs: [list]
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [get, create, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .Release.Name }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Name }} }
subjects:
  - { kind: ServiceAccount, name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "nodedeck.metadata" . | nindent 2 }}
rules:
  # The sign-outs, and the records of operations, whose names are not known beforehand.
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "nodedeck.metadata" . | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name }} }
subjects:
  - { kind: ServiceAccount, name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }} }
{{- end }}
