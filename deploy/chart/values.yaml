# Installs nothing but the viewer and operator roles and their bindings, as a workload cluster needs.
rolesOnly: false

image:
  repository: nodedeck
  # The chart's appVersion when empty.
  tag: ''
  pullSecrets: []

# The address that people open. Its path must be the NODEDECK_BASE_PATH of the image.
publicUrl: ''

oidc:
  issuer: ''
  clientId: ''
  # A Secret of yours, with the keys client-secret and session-secret.
  secretName: nodedeck
  scopes: []
  usernameClaim: sub
  usernamePrefix: 'oidc:'
  groupsClaim: groups
  groupsPrefix: 'oidc:'

git:
  # Where pull requests may be opened, such as https://github.com/team/clusters or gitea=https://git.example.com/team/clusters.
  repositories: []
  # A Secret of yours. Its key git-token has the token, or several as HOST/PATH=TOKEN with commas between them.
  secretName: nodedeck

# What happened to each group, in ConfigMaps of this namespace. It also adds revisions made from outside to History.
timeline:
  enabled: true
  days: 30

# A PrometheusRule with the alerts of alerts.yaml. It needs the Prometheus Operator.
alerts:
  enabled: false
  labels: {}

# Any other setting, such as NODEDECK_READ_ONLY: 'true'.
env: {}

replicas: 2

resources:
  requests: { cpu: 250m, memory: 384Mi }
  limits: { memory: 1Gi }

nodeSelector: {}
tolerations: []

ingress:
  enabled: true
  className: ''
  tlsSecretName: ''
  annotations: {}

# Groups that get a role in all namespaces, with their prefix: [oidc:platform].
viewers: []
proposers: []
operators: []

rbac:
  # The kubeconfig Secrets that Nodedeck may read. RBAC has no patterns, so empty means every Secret.
  kubeconfigSecrets: []
  # The API groups of providers outside Cluster API's own four. Operators may change their objects.
  providerApiGroups: []
  # Further API groups to show under Custom Resources.
  extraApiGroups: []
