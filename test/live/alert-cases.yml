# For `promtool test rules`: each alert has an instance that must raise it, and ones that must not.
rule_files: [../../docs/examples/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {
          series: 'halprof_step_seconds_bucket{instance="slowed",le="0.01"}',
          values: 0+100x90 9050+50x30,
        }
      - { series: 'halprof_step_seconds_bucket{instance="slowed",le="0.1"}', values: 0+100x121 }
      - { series: 'halprof_step_seconds_bucket{instance="slowed",le="+Inf"}', values: 0+100x121 }
      - { series: 'halprof_step_seconds_bucket{instance="steady",le="0.01"}', values: 0+50x121 }
      - { series: 'halprof_step_seconds_bucket{instance="steady",le="0.1"}', values: 0+100x121 }
      - { series: 'halprof_step_seconds_bucket{instance="steady",le="+Inf"}', values: 0+100x121 }
      - {
          series: 'halprof_device_busy_seconds_total{instance="starved",device="0"}',
          values: 0+20x121,
        }
      - {
          series: 'halprof_device_busy_seconds_total{instance="busy",device="0"}',
          values: 0+55x121,
        }
      - {
          series: 'halprof_device_busy_seconds_total{instance="asleep",device="0"}',
          values: 9+0x121,
        }
      - { series: 'halprof_memory_live_bytes{instance="leaking",device="0"}', values: 1000+1x121 }
      - {
          series: 'halprof_memory_live_bytes{instance="loaded",device="0"}',
          values: 0+0x50 0+200x5 1000+0x64,
        }
      - { series: 'halprof_dropped_records_total{instance="dropping"}', values: 0+0x100 7+0x20 }
      - { series: 'halprof_dropped_records_total{instance="recovered"}', values: 0 7+0x120 }
      - { series: 'halprof_oldest_kernel_seconds{instance="hung"}', values: 0+0x100 0+60x20 }
      - { series: 'halprof_oldest_kernel_seconds{instance="long"}', values: 20+0x121 }
      - { series: 'halprof_flush_age_seconds{instance="full"}', values: 0+0x100 0+60x20 }
      - { series: 'halprof_flush_age_seconds{instance="fine"}', values: 0.2+0x121 }
    promql_expr_test:
      - expr: max by (alertname, instance) (max_over_time(ALERTS{alertstate="firing"}[100m]))
        eval_time: 120m
        exp_samples:
          - { labels: '{alertname="HalprofStepsSlow",instance="slowed"}', value: 1 }
          - { labels: '{alertname="HalprofGpuIdle",instance="starved"}', value: 1 }
          - { labels: '{alertname="HalprofMemoryGrowing",instance="leaking"}', value: 1 }
          - { labels: '{alertname="HalprofRecordsDropped",instance="dropping"}', value: 1 }
          - { labels: '{alertname="HalprofKernelStuck",instance="hung"}', value: 1 }
          - { labels: '{alertname="HalprofRecorderStalled",instance="full"}', value: 1 }
