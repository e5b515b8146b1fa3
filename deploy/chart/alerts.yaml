# Every replica reports every group, so each rule takes the largest value.
groups:
  - name: nodedeck
    rules:
      - alert: NodeGroupStalled
        expr: max by (cluster, group, cause) (nodedeck_group_stalled) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The group {{ $labels.group }} of {{ $labels.cluster }} is stalled, with the cause {{ $labels.cause }}.'
      - alert: NodeGroupNotReady
        expr: max by (cluster, group) (nodedeck_group_desired - nodedeck_group_ready) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'The group {{ $labels.group }} of {{ $labels.cluster }} has had too few Ready nodes for 30 minutes.'
      - alert: NodeGroupDown
        expr: max by (cluster, group) (nodedeck_group_desired > 0 and nodedeck_group_ready == 0)
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: 'The group {{ $labels.group }} of {{ $labels.cluster }} has no Ready node.'
      - alert: NodeGroupOutdated
        expr: max by (cluster, group) (nodedeck_group_outdated) > 0
        for: 1d
        labels: { severity: info }
        annotations:
          summary: 'The group {{ $labels.group }} of {{ $labels.cluster }} has had outdated machines for a day.'
