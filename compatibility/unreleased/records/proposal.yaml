apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-proposal.5b1e07aa.7
  namespace: nodedeck
  labels:
    nodedeck.dev/proposal: ''
  annotations:
    nodedeck.dev/proposal: '{"version":1,"change":"6d1c0a52f3","cluster":{"namespace":"fleet","name":"production"},"groups":["default"],"title":"Configure default","by":"oidc:operator","at":"2026-01-05T09:30:00.000Z","repository":"git.example.com/team/clusters","number":7,"outcomes":[{"on":"management","object":{"group":"cluster.x-k8s.io","version":"v1beta2","kind":"MachineDeployment","name":"default","namespace":"fleet"},"exists":true,"fields":[[["spec","replicas"],"4b227777d4dd1fc61c6f"]]}],"ended":{"state":"applied","at":"2026-01-05T10:00:00.000Z"}}'
