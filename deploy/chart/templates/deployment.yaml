{{- if not .Values.rolesOnly }}
{{- $path := (include "nodedeck.url" . | urlParse).path }}
{{- $oidc := .Values.oidc }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "nodedeck.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "nodedeck.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "nodedeck.selector" . | nindent 8 }}
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9090'
    spec:
      serviceAccountName: {{ .Release.Name }}
      # A Service named nodedeck would set NODEDECK_PORT, which is one of the console's own settings.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "nodedeck.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: nodedeck
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          ports:
            - { name: http, containerPort: 3000 }
            - { name: metrics, containerPort: 9090 }
          env:
            - { name: NODEDECK_HOST, value: 0.0.0.0 }
            - { name: NODEDECK_METRICS_PORT, value: '9090' }
            - { name: NODEDECK_STATE_NAMESPACE, value: {{ quote .Release.Namespace }} }
            - { name: NODEDECK_PUBLIC_URL, value: {{ include "nodedeck.url" . | quote }} }
            - { name: NODEDECK_OIDC_ISSUER, value: {{ required "Set oidc.issuer." $oidc.issuer | quote }} }
            - { name: NODEDECK_OIDC_CLIENT_ID, value: {{ required "Set oidc.clientId." $oidc.clientId | quote }} }
            - { name: NODEDECK_OIDC_SCOPE, value: {{ join "," $oidc.scopes | quote }} }
            - { name: NODEDECK_OIDC_USERNAME_CLAIM, value: {{ quote $oidc.usernameClaim }} }
            - { name: NODEDECK_OIDC_USERNAME_PREFIX, value: {{ quote $oidc.usernamePrefix }} }
            - { name: NODEDECK_OIDC_GROUPS_CLAIM, value: {{ quote $oidc.groupsClaim }} }
            - { name: NODEDECK_OIDC_GROUPS_PREFIX, value: {{ quote $oidc.groupsPrefix }} }
            {{- range $name, $key := dict "NODEDECK_OIDC_CLIENT_SECRET" "client-secret" "NODEDECK_SESSION_SECRET" "session-secret" }}
            - name: {{ $name }}
              valueFrom:
                secretKeyRef: { name: {{ quote $oidc.secretName }}, key: {{ $key }} }
            {{- end }}
            {{- if include "nodedeck.recordsTimeline" . }}
            - { name: NODEDECK_TIMELINE, value: 'true' }
            - { name: NODEDECK_TIMELINE_DAYS, value: {{ dig "days" 30 (.Values.timeline | default dict) | quote }} }
            {{- end }}
            {{- with (.Values.git | default dict).repositories }}
            - { name: NODEDECK_GIT_REPOSITORY, value: {{ join "," . | quote }} }
            - name: NODEDECK_GIT_TOKEN
              valueFrom:
                secretKeyRef: { name: {{ $.Values.git.secretName | default "nodedeck" | quote }}, key: git-token }
            {{- end }}
            {{- range $name, $value := .Values.env }}
            - { name: {{ quote $name }}, value: {{ quote $value }} }
            {{- end }}
          {{- range $probe, $route := dict "livenessProbe" "healthz" "readinessProbe" "readyz" }}
          {{ $probe }}:
            timeoutSeconds: 5
            httpGet:
              path: {{ $path }}/{{ $route }}
              port: http
              httpHeaders: [{ name: Host, value: localhost }]
          {{- end }}
          lifecycle:
            # Requests keep arriving until the ingress has heard that the pod is going.
            preStop:
              exec: { command: [sleep, '5'] }
          resources: {{ toJson .Values.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "nodedeck.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "nodedeck.selector" . | nindent 6 }}
{{- end }}
