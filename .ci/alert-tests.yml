# Cases for check-alerts. "0x5" is six samples of 0, "1+1x5" rises by 1, and "_x5" is five missing samples.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a repeat while running
    interval: 1m
    input_series:
      - { series: 'redis_id_jumps_total{instance="a",table="ORDER",late="true"}', values: 0x19 1x20 }
      - { series: 'redis_id_jumps_total{instance="a",table="USER",late="false"}', values: 0x19 1x20 }
    alert_rule_test:
      - { alertname: RedisIdMayHaveRepeated, eval_time: 19m, exp_alerts: [] }
      - alertname: RedisIdMayHaveRepeated
        eval_time: 21m
        exp_alerts: &repeated [{ exp_labels: { instance: a, table: ORDER, late: "true" } }]
      - { alertname: RedisIdMayHaveRepeated, eval_time: 35m, exp_alerts: [] }

  - name: a repeat found before the first scrape
    interval: 1m
    input_series:
      - { series: 'redis_id_jumps_total{instance="a",table="ORDER",late="true"}', values: _x20 1x20 }
      - { series: 'redis_id_jumps_total{instance="a",table="USER",late="true"}', values: _x20 0x20 }
    alert_rule_test:
      - { alertname: RedisIdMayHaveRepeated, eval_time: 21m, exp_alerts: *repeated }
      - { alertname: RedisIdMayHaveRepeated, eval_time: 35m, exp_alerts: [] }

  - name: a repeat found at a restart, which leaves the count as it was
    interval: 1m
    input_series:
      - { series: 'redis_id_jumps_total{instance="a",table="ORDER",late="true"}', values: 1x40 }
      - { series: 'process_uptime_seconds{instance="a"}', values: 3600+60x19 30+60x20 }
      - { series: 'process_uptime_seconds{instance="b"}', values: 0x40 }
    alert_rule_test:
      - { alertname: RedisIdMayHaveRepeated, eval_time: 19m, exp_alerts: [] }
      - { alertname: RedisIdMayHaveRepeated, eval_time: 21m, exp_alerts: *repeated }
      - { alertname: RedisIdMayHaveRepeated, eval_time: 35m, exp_alerts: [] }

  - name: lasting failures and a single one, scraped each minute, with one scrape missed
    interval: 1m
    input_series:
      - { series: 'redis_id_failures_total{table="ORDER",reason="timeout"}', values: 0x9 5 10 15 _ 25+5x6 55x10 }
      - { series: 'redis_id_failures_total{table="USER",reason="timeout"}', values: 0x9 1x20 }
    alert_rule_test: &failing
      - { alertname: RedisIdFailing, eval_time: 12m, exp_alerts: [] }
      - alertname: RedisIdFailing
        eval_time: 15m
        exp_alerts: [{ exp_labels: { table: ORDER, reason: timeout } }]
      - { alertname: RedisIdFailing, eval_time: 25m, exp_alerts: [] }

  - name: the same, scraped every 15 seconds
    interval: 15s
    input_series:
      - { series: 'redis_id_failures_total{table="ORDER",reason="timeout"}', values: 0x39 1+1x40 41x40 }
      - { series: 'redis_id_failures_total{table="USER",reason="timeout"}', values: 0x39 1x80 }
    alert_rule_test: *failing

  - name: a table that is nearly used up
    interval: 1m
    input_series:
      - { series: 'redis_id_used{instance="a",table="ORDER"}', values: 0.79 0.81 }
      - { series: 'redis_id_used{instance="b",table="ORDER"}', values: 0.5 0.5 }
    alert_rule_test:
      - { alertname: RedisIdNearlyExhausted, eval_time: 0m, exp_alerts: [] }
      - { alertname: RedisIdNearlyExhausted, eval_time: 1m, exp_alerts: [{ exp_labels: { table: ORDER } }] }
