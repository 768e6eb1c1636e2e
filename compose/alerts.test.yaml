# Each case lists every alert that fires, so it also shows that the others do not.
rule_files: [alerts.yaml]
tests:
  - name: a healthy fleet, with one old failure
    interval: 1m
    input_series:
      - { series: 'up{job="durable"}', values: 1x20 }
      - { series: 'durable_runs_ended_total{workflow="order",status="failed"}', values: 1x20 }
      - { series: 'durable_runs_ended_total{workflow="order",status="completed"}', values: 0+50x20 }
      - { series: 'durable_attempts_total{activity="charge",outcome="failed"}', values: 0+1x20 }
      - { series: 'durable_attempts_total{activity="charge",outcome="completed"}', values: 0+50x20 }
      - { series: 'durable_runs{status="stalled"}', values: 0x20 }
      - { series: 'durable_queue_oldest_due_seconds{queue="activity"}', values: 2x20 }
      - { series: 'durable_inbox_rows{state="new"}', values: 3x20 }
      - { series: 'durable_inbox_rows{state="rejected"}', values: 0x20 }
      - { series: "durable_database_errors_total", values: 0x17 1 1 1 }
      - { series: 'durable_measurement_age_seconds{metric="runs"}', values: 1x20 }
      - { series: 'durable_children_ready{role="journal"}', values: 0x20 }
      - { series: 'durable_children_wanted{role="journal"}', values: 0x20 }
      - { series: "durable_bad_deploy", values: 0x20 }
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 19m
        exp_samples: []
  - name: one run fails
    interval: 1m
    input_series:
      - { series: 'up{job="durable"}', values: 1x20 }
      - { series: 'durable_runs_ended_total{workflow="order",status="failed"}', values: 0x17 1 1 1 }
    promql_expr_test:
      - { expr: *firing, eval_time: 19m, exp_samples: [{ labels: '{alertname="DurableRunsFailed"}', value: 1 }] }
  - name: everything else goes wrong
    interval: 1m
    input_series:
      - { series: 'up{job="durable"}', values: 0x20 }
      - { series: 'durable_attempts_total{activity="charge",outcome="failed"}', values: 0+9x20 }
      - { series: 'durable_attempts_total{activity="charge",outcome="completed"}', values: 0+1x20 }
      - { series: 'durable_runs{status="stalled"}', values: 1x20 }
      - { series: 'durable_queue_oldest_due_seconds{queue="activity"}', values: 0+60x20 }
      - { series: 'durable_inbox_rows{state="new"}', values: 0+50x20 }
      - { series: 'durable_inbox_rows{state="rejected"}', values: 1x20 }
      - { series: "durable_database_errors_total", values: 0+5x20 }
      - { series: 'durable_measurement_age_seconds{metric="runs"}', values: 0+60x20 }
      - { series: 'durable_children_ready{role="journal"}', values: 0x20 }
      - { series: 'durable_children_wanted{role="journal"}', values: 1x20 }
      - { series: 'durable_bad_deploy{run="order-1",step="2"}', values: 1x20 }
      - { series: 'durable_bad_run{run="order-2",problem="loops"}', values: 1x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples:
          - { labels: '{alertname="DurableAttemptsFailing"}', value: 1 }
          - { labels: '{alertname="DurableBadDeploy"}', value: 1 }
          - { labels: '{alertname="DurableBadRun"}', value: 1 }
          - { labels: '{alertname="DurableChildrenMissing"}', value: 1 }
          - { labels: '{alertname="DurableDatabaseErrors"}', value: 1 }
          - { labels: '{alertname="DurableGaugesStale"}', value: 1 }
          - { labels: '{alertname="DurableInboxBehind"}', value: 1 }
          - { labels: '{alertname="DurableInboxRejected"}', value: 1 }
          - { labels: '{alertname="DurableQueueBehind"}', value: 1 }
          - { labels: '{alertname="DurableRunsStalled"}', value: 1 }
          - { labels: '{alertname="DurableSupervisorsDown"}', value: 1 }
