# For `promtool test rules`. In each test, server a has the fault and server b does not.
rule_files: [alerts.yaml]
tests:
  - name: down or not ready, but not for a mere restart
    interval: 1m
    input_series:
      - {series: 'up{job="pairgated",instance="a"}', values: 1 0 0 0 0}
      - {series: 'up{job="pairgated",instance="b"}', values: 1 1 1 1 0}
      - {series: 'up{job="other",instance="c"}', values: 0 0 0 0 0}
      - {series: 'pairgate_ready{instance="a"}', values: 1 0 0 0 0}
      - {series: 'pairgate_ready{instance="b"}', values: 1 1 1 1 0}
    alert_rule_test:
      - alertname: PairgateDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, job: pairgated, instance: a}
            exp_annotations: {summary: a does not answer. See its log.}
      - alertname: PairgateNotReady
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: a is not ready. Its /readyz says why.}

  - name: setbacks and damage
    interval: 1m
    input_series:
      - {series: 'pairgate_database_damaged{instance="a"}', values: 1x20}
      - {series: 'pairgate_database_damaged{instance="b"}', values: 1x10 0x10}
      - {series: 'pairgate_held_credentials{instance="a"}', values: 1x20}
      - {series: 'pairgate_held_credentials{instance="b"}', values: 1x10 0x10}
      - {series: 'pairgate_corrupt_callers{instance="a"}', values: 1x20}
      - {series: 'pairgate_corrupt_callers{instance="b"}', values: 1x10 0x10}
      - {series: 'pairgate_toll_recovering{instance="a"}', values: 1x20}
      - {series: 'pairgate_toll_recovering{instance="b"}', values: 1x10 0x10}
      - {series: 'pairgate_toll_damaged{instance="a"}', values: 1x20}
      - {series: 'pairgate_toll_damaged{instance="b"}', values: 1x10 0x10}
      - {series: 'pairgate_toll_periods_without_keys{instance="a"}', values: 1x20}
      - {series: 'pairgate_toll_periods_without_keys{instance="b"}', values: 1x10 0x10}
    alert_rule_test:
      - alertname: PairgateDatabaseDamaged
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: "a has a damaged database, and redeems no tokens. See pairgated restore."}
      - alertname: PairgateCredentialsHeld
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: "a refuses credentials since a setback. Its /readyz has the command."}
      - alertname: PairgateCorruptCaller
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: "a has a caller whose record was changed or damaged. See its log."}
      - alertname: PairgateTollRecovering
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "a is recovering, and closes no period. See recovery report."}
      - alertname: PairgateTollDamaged
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: "a has damaged books. Serve a copy of a backup."}
      - alertname: PairgateTollKeysMissing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: "a has a period whose keys pairgated lacks. See pairgate-toll status."}

  - name: a scrub that is overdue
    interval: 1m
    input_series:
      - {series: 'pairgate_ledger_checked_timestamp_seconds{instance="a"}', values: 60x1560}
      - {series: 'pairgate_ledger_checked_timestamp_seconds{instance="b"}', values: 0+60x1560}
    alert_rule_test:
      - alertname: PairgateScrubOverdue
        eval_time: 26h
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a has not checked its spent tokens for a day. See its log.}

  - name: gauges
    interval: 1m
    input_series:
      - {series: 'pairgate_corrupt_key_versions{instance="a"}', values: 1x20}
      - {series: 'pairgate_corrupt_key_versions{instance="b"}', values: 0x20}
      - {series: 'pairgate_suspended_token_keys{instance="a"}', values: 2x20}
      - {series: 'pairgate_suspended_token_keys{instance="b"}', values: 2x10 0x10}
      - {series: 'pairgate_certificate_expiry_timestamp_seconds{instance="a"}', values: 1200000x20}
      - {series: 'pairgate_certificate_expiry_timestamp_seconds{instance="b"}', values: 1300000x20}
      - {series: 'pairgate_toll_quarantined_readers{instance="a"}', values: 1x20}
      - {series: 'pairgate_toll_quarantined_readers{instance="b"}', values: 0x20}
    alert_rule_test:
      - alertname: PairgateCorruptKey
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: a has a damaged key. Keep the older backups.}
      - alertname: PairgateRedemptionSuspended
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: a redeems no tokens since a setback. See token resume.}
      - alertname: PairgateCertificateExpiring
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: The certificate of a ends within 14 days.}
      - alertname: PairgateTollReaderQuarantined
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: A reader of a is quarantined. See readers list.}

  - name: the first failure and a later one, but not an old one after a gap in scraping
    interval: 1m
    input_series:
      - {series: 'pairgate_requests_total{instance="a",outcome="STORAGE_FULL"}', values: _x5 1x24 2x10}
      - {series: 'pairgate_requests_total{instance="b",outcome="KEY_NOT_FOUND"}', values: 0+9x40}
      - {series: 'pairgate_requests_total{instance="b",outcome="AUDIT_FAILED"}', values: _x12 3 _x13 3x14}
    alert_rule_test:
      - &full
        alertname: PairgateRequestsFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, outcome: STORAGE_FULL}
            exp_annotations: {summary: Requests to a fail with STORAGE_FULL.}
      - {alertname: PairgateRequestsFailing, eval_time: 28m}
      - {<<: *full, eval_time: 32m}

  - name: rates
    interval: 1m
    input_series:
      - {series: 'pairgate_requests_total{instance="a",outcome="OK"}', values: 0+9000x20}
      - {series: 'pairgate_requests_total{instance="a",outcome="OVERLOADED"}', values: 0+600x20}
      - {series: 'pairgate_requests_total{instance="a",outcome="UNKNOWN_CALLER"}', values: 0+90x20}
      - {series: 'pairgate_requests_total{instance="b",outcome="OK"}', values: 0+9000x20}
      - {series: 'pairgate_requests_total{instance="b",outcome="OVERLOADED"}', values: 0+400x20}
      - {series: 'pairgate_requests_total{instance="b",outcome="UNKNOWN_CALLER"}', values: 0+30x20}
      - {series: 'pairgate_request_duration_seconds_bucket{instance="a",method="Sign",le="0.5"}', values: 0+980x20}
      - {series: 'pairgate_request_duration_seconds_bucket{instance="a",method="Sign",le="1"}', values: 0+1000x20}
      - {series: 'pairgate_request_duration_seconds_bucket{instance="a",method="Sign",le="+Inf"}', values: 0+1000x20}
      - {series: 'pairgate_request_duration_seconds_bucket{instance="b",method="Sign",le="0.5"}', values: 0+995x20}
      - {series: 'pairgate_request_duration_seconds_bucket{instance="b",method="Sign",le="1"}', values: 0+1000x20}
      - {series: 'pairgate_request_duration_seconds_bucket{instance="b",method="Sign",le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - alertname: PairgateOverloaded
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a turns away over 5% of requests. Add cores or replicas.}
      - alertname: PairgateStrangers
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a keeps getting calls with no valid credential.}
      - alertname: PairgateSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, method: Sign}
            exp_annotations: {summary: Over 1% of Sign calls to a take half a second.}
