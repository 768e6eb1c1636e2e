# Prometheus rules for the metrics of `durable-supervisor --listen`. They take the scrape job to be called `durable`.
# Gauges of the database come from every supervisor, hence max. Test a change with: promtool test rules alerts.test.yaml
groups:
  - name: durable
    rules:
      - alert: DurableRunsFailed
        expr: sum by (workflow) (increase(durable_runs_ended_total{status="failed"}[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Runs of {{ $labels.workflow }} have failed: durable list --status failed --group-by cause"
      - alert: DurableRunsStalled
        expr: max(durable_runs{status="stalled"}) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Runs wait for a person: durable list --status stalled --group-by cause"
      - alert: DurableAttemptsFailing
        expr: >-
          sum by (activity) (rate(durable_attempts_total{outcome="failed"}[5m]))
          / sum by (activity) (rate(durable_attempts_total[5m])) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Most attempts of {{ $labels.activity }} fail: durable list --status running --group-by cause"
      - alert: DurableQueueBehind
        expr: max by (queue) (durable_queue_oldest_due_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.queue }} queue is minutes behind, unless a pause or a limit holds it: durable status"
      - alert: DurableInboxBehind
        expr: max(durable_inbox_rows{state="new"}) > 100
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The inbox is not being drained: durable status"
      - alert: DurableInboxRejected
        expr: max(durable_inbox_rows{state="rejected"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "The inbox has rejected rows, whose runs have not started: durable status"
      - alert: DurableDatabaseErrors
        expr: sum by (instance) (increase(durable_database_errors_total[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "Workers of {{ $labels.instance }} keep getting errors from the database: see their log"
      - alert: DurableGaugesStale
        expr: min(durable_measurement_age_seconds{metric="runs"}) > 120
        labels: { severity: critical }
        annotations:
          summary: "No worker can measure the database, so the other alerts are blind"
      - alert: DurableChildrenMissing
        expr: durable_children_ready == 0 and durable_children_wanted > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has no {{ $labels.role }} child that is serving"
      - alert: DurableBadDeploy
        expr: durable_bad_deploy == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} still runs the old code: durable status"
      - alert: DurableBadRun
        expr: durable_bad_run == 1
        labels: { severity: warning }
        annotations:
          summary: "Run {{ $labels.run }} misbehaves ({{ $labels.problem }}): durable status"
      - alert: DurableSupervisorsDown
        expr: absent(up{job="durable"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No supervisor answers"
