# promtool test rules deploy/prometheus/rules.test.yaml
# Each case lists all that fires, so it also shows that the other alerts stay quiet.
rule_files: [rules.yaml]

tests:
  - name: people who are predicted well, and then coin flips
    interval: 1m
    input_series:
      - &up {series: 'up{job="nextmove"}', values: 1x120}
      - {series: 'nextmove_live_moves_total{job="nextmove", bin="0.5"}', values: 0+100x120}
      - {series: 'nextmove_live_log_loss_total{job="nextmove", predictor="model"}', values: 0+25x59 1500+75x60}
      - {series: 'nextmove_live_log_loss_total{job="nextmove", predictor="memory_one"}', values: 0+42x59 2520+95x60}
    promql_expr_test:
      - &quiet {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 60m}
      - {expr: *firing, eval_time: 100m, exp_samples: [{labels: '{alertname="NextmoveDrift"}', value: 1}]}
    alert_rule_test:
      - alertname: NextmoveDrift
        eval_time: 100m
        exp_alerts:
          - exp_labels: {job: nextmove, predictor: model, severity: warning}
            exp_annotations: {summary: "Live log loss is 0.75, little better than guessing."}

  - name: too few moves to judge by
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_live_moves_total{job="nextmove", bin="0.9"}', values: 0+10x60}
      - {series: 'nextmove_live_predicted_total{job="nextmove", bin="0.9"}', values: 0+9x60}
      - {series: 'nextmove_live_cooperated_total{job="nextmove", bin="0.9"}', values: 0+2x60}
      - {series: 'nextmove_live_log_loss_total{job="nextmove", predictor="model"}', values: 0+20x60}
      - {series: 'nextmove_live_log_loss_total{job="nextmove", predictor="memory_one"}', values: 0+4x60}
    promql_expr_test: [*quiet]

  - name: the baseline does better
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_live_moves_total{job="nextmove", bin="0.5"}', values: 0+100x60}
      - {series: 'nextmove_live_log_loss_total{job="nextmove", predictor="model"}', values: 0+45x60}
      - {series: 'nextmove_live_log_loss_total{job="nextmove", predictor="memory_one"}', values: 0+40x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 60m, exp_samples: [{labels: '{alertname="NextmoveBehindBaseline"}', value: 1}]}

  - name: errors in two bins do not cancel
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_live_moves_total{job="nextmove", bin="0.1"}', values: 0+100x60}
      - {series: 'nextmove_live_predicted_total{job="nextmove", bin="0.1"}', values: 0+10x60}
      - {series: 'nextmove_live_cooperated_total{job="nextmove", bin="0.1"}', values: 0+30x60}
      - {series: 'nextmove_live_moves_total{job="nextmove", bin="0.9"}', values: 0+100x60}
      - {series: 'nextmove_live_predicted_total{job="nextmove", bin="0.9"}', values: 0+90x60}
      - {series: 'nextmove_live_cooperated_total{job="nextmove", bin="0.9"}', values: 0+70x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 60m, exp_samples: [{labels: '{alertname="NextmoveMiscalibrated"}', value: 1}]}

  - name: unfamiliar games on one endpoint of two
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_predictions_total{job="nextmove", endpoint="/predict-move"}', values: 0+100x60}
      - {series: 'nextmove_outside_training_total{job="nextmove", endpoint="/predict-move"}', values: 0+5x60}
      - {series: 'nextmove_predictions_total{job="nextmove", endpoint="/assign-cluster"}', values: 0+10x60}
      - {series: 'nextmove_outside_training_total{job="nextmove", endpoint="/assign-cluster"}', values: 0+5x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 60m, exp_samples: [{labels: '{alertname="NextmoveOutsideTrainingData"}', value: 1}]}

  - name: a replica goes down, and then leaves the targets
    interval: 1m
    input_series:
      - {series: 'up{job="nextmove", instance="a"}', values: 1x60 0x9 stale}
    promql_expr_test:
      - *quiet
      - {expr: *firing, eval_time: 65m, exp_samples: &down [{labels: '{alertname="NextmoveDown"}', value: 1}]}
      - {expr: *firing, eval_time: 90m, exp_samples: *down}

  - name: bad requests are the callers' affair, but one failure and then overload are ours
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_requests_total{job="nextmove", status="200"}', values: 0+100x120}
      - {series: 'nextmove_requests_total{job="nextmove", status="422"}', values: 0+100x120}
      - {series: 'nextmove_requests_total{job="nextmove", status="500"}', values: 0x69 1x50}
      - {series: 'nextmove_requests_total{job="nextmove", status="503"}', values: 0x79 0+10x40}
    promql_expr_test:
      - *quiet
      - {expr: *firing, eval_time: 71m, exp_samples: [{labels: '{alertname="NextmoveFailing"}', value: 1}]}
      - {expr: *firing, eval_time: 95m, exp_samples: [{labels: '{alertname="NextmoveOverloaded"}', value: 1}]}

  - name: batches may be slow, and single requests may not
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_request_seconds_bucket{job="nextmove", endpoint="/predict-move/batch", le="1"}', values: 0+100x120}
      - {series: 'nextmove_request_seconds_bucket{job="nextmove", endpoint="/predict-move/batch", le="+Inf"}', values: 0+100x120}
      - {series: 'nextmove_request_seconds_bucket{job="nextmove", endpoint="/predict-move", le="0.01"}', values: 0+100x59 6000+90x60}
      - {series: 'nextmove_request_seconds_bucket{job="nextmove", endpoint="/predict-move", le="1"}', values: 0+100x120}
      - {series: 'nextmove_request_seconds_bucket{job="nextmove", endpoint="/predict-move", le="+Inf"}', values: 0+100x120}
    promql_expr_test:
      - *quiet
      - {expr: *firing, eval_time: 80m, exp_samples: [{labels: '{alertname="NextmoveSlow"}', value: 1}]}

  - name: one restart passes, but not many, nor a GPU error
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_bulk_restarts_total{job="nextmove"}', values: 0x49 1x19 2+1x20}
      - {series: 'nextmove_device_errors_total{job="nextmove"}', values: 0x69 1x20}
    promql_expr_test:
      - *quiet
      - expr: *firing
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="NextmoveBulkProcessDying"}', value: 1}
          - {labels: '{alertname="NextmoveGpuErrors"}', value: 1}

  - name: a GPU that is lost for a minute passes, but not one that stays lost after its last error
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_gpu_lost_seconds_total{job="nextmove"}', values: 0x29 60x29 60+60x60}
    promql_expr_test:
      - *quiet
      - {expr: *firing, eval_time: 120m, exp_samples: [{labels: '{alertname="NextmoveGpuLost"}', value: 1}]}

  - name: a rollout that never finishes
    interval: 1m
    input_series:
      - *up
      - {series: 'nextmove_model_info{job="nextmove", instance="a", version="old"}', values: 1x120}
      - {series: 'nextmove_model_info{job="nextmove", instance="b", version="old"}', values: 1x49 stale}
      - {series: 'nextmove_model_info{job="nextmove", instance="b", version="new"}', values: _x50 1x70}
    promql_expr_test:
      - *quiet
      - {expr: *firing, eval_time: 90m, exp_samples: [{labels: '{alertname="NextmoveMixedModels"}', value: 1}]}
