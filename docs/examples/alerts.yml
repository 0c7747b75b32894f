# Alert rules for `halprof record --metrics`. Name this file under `rule_files` in prometheus.yml.
# The thresholds are starting points.
groups:
  - name: halprof
    rules:
      - alert: HalprofStepsSlow
        expr: |
          histogram_quantile(0.99, rate(halprof_step_seconds_bucket[5m]))
            > 2 * histogram_quantile(0.99, rate(halprof_step_seconds_bucket[1h] offset 30m))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The slowest steps on {{ $labels.instance }} take twice as long as they did.
          description: halprof top shows the findings, and --dump-above keeps such a step.

      # A server with no requests launches nothing, and does not count.
      - alert: HalprofGpuIdle
        expr: |
          1 - rate(halprof_device_busy_seconds_total{source=""}[5m]) > 0.5
            and rate(halprof_device_busy_seconds_total{source=""}[5m]) > 0
        for: 15m
        labels: { severity: info }
        annotations:
          summary: GPU {{ $labels.device }} on {{ $labels.instance }} has work, and is idle more than half of the time.
          description: halprof_device_idle_seconds_total has the causes.

      # Buffers that come and go leave the lowest level alone, and a model that loads raises it once.
      - alert: HalprofMemoryGrowing
        expr: |
          min_over_time(halprof_memory_live_bytes[20m])
            > 1.002 * min_over_time(halprof_memory_live_bytes[20m] offset 20m)
          and min_over_time(halprof_memory_live_bytes[20m] offset 20m)
            > 1.002 * min_over_time(halprof_memory_live_bytes[20m] offset 40m)
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: Memory of device {{ $labels.device }} on {{ $labels.instance }} has been growing for an hour.
          description: A LEAK finding in halprof top names the function that allocates it.

      - alert: HalprofRecordsDropped
        expr: increase(halprof_dropped_records_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: The recorder on {{ $labels.instance }} has dropped records.
          description: Its figures are too low. Raise --buffer, or write to a faster disk.

      - alert: HalprofKernelStuck
        expr: halprof_oldest_kernel_seconds > 60
        labels: { severity: critical }
        annotations:
          summary: A kernel on {{ $labels.instance }} has not finished for a minute.
          description: halprof top names it.

      - alert: HalprofRecorderStalled
        expr: halprof_flush_age_seconds > 30
        labels: { severity: warning }
        annotations:
          summary: The recorder on {{ $labels.instance }} cannot write, so its other metrics stand still.
          description: Its disk may be full.
