{{- define "nodedeck.selector" -}}
app.kubernetes.io/name: nodedeck
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "nodedeck.metadata" -}}
name: {{ .Release.Name }}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "nodedeck.selector" . | nindent 2 }}
{{- end }}

{{- define "nodedeck.url" -}}
{{ required "Set publicUrl to the address that people will open." .Values.publicUrl | trimSuffix "/" }}
{{- end }}

{{- define "nodedeck.clusterApiGroups" -}}
{{ concat (list "cluster.x-k8s.io" "bootstrap.cluster.x-k8s.io" "controlplane.cluster.x-k8s.io" "infrastructure.cluster.x-k8s.io") (.Values.rbac.providerApiGroups | default list) | toJson }}
{{- end }}

{{/* What the watch cache holds. */}}
{{- define "nodedeck.watchedRules" -}}
- apiGroups: {{ include "nodedeck.clusterApiGroups" . }}
  resources: ['*']
  verbs: [get, list, watch]
- apiGroups: ['']
  resources: [namespaces, nodes, pods]
  verbs: [get, list, watch]
- apiGroups: ['']
  resources: [persistentvolumeclaims, persistentvolumes]
  verbs: [get, list, watch]
- apiGroups: [storage.k8s.io]
  resources: [csidrivers, csinodes, csistoragecapacities, storageclasses]
  verbs: [get, list, watch]
- apiGroups: [apps]
  resources: [daemonsets, deployments, replicasets, statefulsets]
  verbs: [get, list, watch]
- apiGroups: [batch]
  resources: [cronjobs, jobs]
  verbs: [get, list, watch]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch]
- apiGroups: [machineconfiguration.openshift.io]
  resources: [kubeletconfigs, machineconfigpools]
  verbs: [get, list, watch]
{{- with .Values.rbac.extraApiGroups }}
- apiGroups: {{ toJson . }}
  resources: ['*']
  verbs: [get, list, watch]
{{- end }}
{{- end }}

{{- define "nodedeck.viewerRules" -}}
{{ include "nodedeck.watchedRules" . }}
- apiGroups: ['']
  resources: [events]
  verbs: [get, list]
- apiGroups: ['']
  resources: [configmaps]
  resourceNames: [cluster-autoscaler-status]
  verbs: [get, list]
- apiGroups: [runtime.cluster.x-k8s.io]
  resources: [extensionconfigs]
  verbs: [list]
- apiGroups: [metrics.k8s.io]
  resources: [nodes]
  verbs: [get, list]
{{- end }}

{{/* The verb "propose" means nothing to Kubernetes. Nodedeck asks for it before it opens a pull request. */}}
{{- define "nodedeck.proposerRules" -}}
{{ include "nodedeck.viewerRules" . }}
- apiGroups: {{ include "nodedeck.clusterApiGroups" . }}
  resources: ['*']
  verbs: [propose]
- apiGroups: ['', apps, batch, machineconfiguration.openshift.io]
  resources: [namespaces, cronjobs, daemonsets, deployments, statefulsets, kubeletconfigs, machineconfigpools]
  verbs: [propose]
{{- end }}

{{/* On unless it is switched off, also with the values of a release that had no timeline. */}}
{{- define "nodedeck.recordsTimeline" -}}
{{- if dig "enabled" true (.Values.timeline | default dict) }}true{{ end }}
{{- end }}
