{{- if not .Values.rolesOnly }}
{{- $url := include "nodedeck.url" . | urlParse }}
apiVersion: v1
kind: Service
metadata:
  {{- include "nodedeck.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "nodedeck.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
    - { name: metrics, port: 9090, targetPort: metrics }
{{- if .Values.ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "nodedeck.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - { hosts: [{{ quote $url.hostname }}], secretName: {{ quote . }} }
  {{- end }}
  rules:
    - host: {{ quote $url.hostname }}
      http:
        paths:
          - path: {{ $url.path | default "/" }}
            pathType: Prefix
            backend:
              service: { name: {{ .Release.Name }}, port: { name: http } }
{{- end }}
{{- end }}
