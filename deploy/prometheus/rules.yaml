groups:
  - name: nextmove-model
    rules:
      - record: job:nextmove_live_moves:increase30m
        expr: sum by (job) (increase(nextmove_live_moves_total[30m]))

      - record: job_predictor:nextmove_live_log_loss:mean30m
        expr: |
          sum by (job, predictor) (increase(nextmove_live_log_loss_total[30m]))
          / on (job) group_left () (job:nextmove_live_moves:increase30m > 0)

      - record: job:nextmove_live_calibration_error:mean30m
        expr: |
          sum by (job) (abs(
            sum by (job, bin) (increase(nextmove_live_predicted_total[30m]))
            - sum by (job, bin) (increase(nextmove_live_cooperated_total[30m]))
          )) / (job:nextmove_live_moves:increase30m > 0)

      # No model can expect less than ln 2 = 0.69 on coin flips. On people this one is far below.
      - alert: NextmoveDrift
        expr: |
          job_predictor:nextmove_live_log_loss:mean30m{predictor="model"} > 0.6
          and on (job) job:nextmove_live_moves:increase30m >= 500
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Live log loss is {{ $value | printf "%.2f" }}, little better than guessing.

      - alert: NextmoveBehindBaseline
        expr: |
          job_predictor:nextmove_live_log_loss:mean30m{predictor="model"}
          - on (job) job_predictor:nextmove_live_log_loss:mean30m{predictor="memory_one"} > 0.02
          and on (job) job:nextmove_live_moves:increase30m >= 500
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The memory-one table predicts these players better than the model does.

      - alert: NextmoveMiscalibrated
        expr: |
          job:nextmove_live_calibration_error:mean30m > 0.1
          and on (job) job:nextmove_live_moves:increase30m >= 500
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Predicted and observed cooperation differ by {{ $value | printf "%.2f" }}.

      - alert: NextmoveOutsideTrainingData
        expr: |
          sum by (job, endpoint) (increase(nextmove_outside_training_total[30m]))
          / (sum by (job, endpoint) (increase(nextmove_predictions_total[30m])) >= 100) > 0.25
        for: 10m
        labels: {severity: info}
        annotations:
          summary: Over a quarter of the games sent to {{ $labels.endpoint }} are unlike the training data.

  - name: nextmove-service
    rules:
      - alert: NextmoveDown
        expr: up{job="nextmove"} == 0 or absent(up{job="nextmove"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A replica can't be scraped, or there is none.

      - alert: NextmoveFailing
        expr: sum by (job) (increase(nextmove_requests_total{status="500"}[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: Requests are failing with 500. The log has the traceback.

      - alert: NextmoveOverloaded
        expr: |
          sum by (job) (rate(nextmove_requests_total{status="503"}[5m]))
          / sum by (job) (rate(nextmove_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of requests are being refused with 503.

      - alert: NextmoveSlow
        expr: |
          histogram_quantile(0.99, sum by (job, endpoint, le) (
            rate(nextmove_request_seconds_bucket{endpoint!~".*/batch|other"}[5m])
          )) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: p99 of {{ $labels.endpoint }} is over 100 ms.

      - alert: NextmoveBulkProcessDying
        expr: sum by (job, instance) (increase(nextmove_bulk_restarts_total[30m])) > 2
        labels: {severity: warning}
        annotations:
          summary: The process for large requests keeps dying, most likely for want of memory.

      - alert: NextmoveGpuErrors
        expr: sum by (job, instance) (increase(nextmove_device_errors_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: GPU calls are failing, and running on the CPU instead.

      - alert: NextmoveGpuLost
        expr: sum by (job, instance) (increase(nextmove_gpu_lost_seconds_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A GPU that was working has not come back, and batches run on the CPU.

      - alert: NextmoveMixedModels
        expr: count by (job) (count by (job, version) (nextmove_model_info)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Replicas have served different bundles for 30 minutes.
