apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-lock
  namespace: lock
  annotations:
    nodedeck.dev/lock: '{"version":1,"holder":"0b0f6c1e-6f0a-4d57-9c58-3d1f6a0c2e11","renewedAt":"2026-01-05T09:30:00.000Z"}'
