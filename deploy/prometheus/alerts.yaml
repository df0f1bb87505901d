# Alerts for pairgated and pairgate-toll. Scrape their metrics ports in jobs whose names start with
# "pairgate".
groups:
  - name: pairgate
    rules:
      - alert: PairgateDown
        expr: up{job=~"pairgate.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. See its log."

      - alert: PairgateNotReady
        expr: pairgate_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not ready. Its /readyz says why."

      - alert: PairgateCorruptKey
        expr: pairgate_corrupt_key_versions > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has a damaged key. Keep the older backups."

      - alert: PairgateRedemptionSuspended
        expr: pairgate_suspended_token_keys > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} redeems no tokens since a setback. See token resume."

      - alert: PairgateDatabaseDamaged
        expr: pairgate_database_damaged > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has a damaged database, and redeems no tokens. See pairgated restore."

      - alert: PairgateCredentialsHeld
        expr: pairgate_held_credentials > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses credentials since a setback. Its /readyz has the command."

      - alert: PairgateCorruptCaller
        expr: pairgate_corrupt_callers > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has a caller whose record was changed or damaged. See its log."

      - alert: PairgateTollRecovering
        expr: pairgate_toll_recovering > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is recovering, and closes no period. See recovery report."

      - alert: PairgateTollDamaged
        expr: pairgate_toll_damaged > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has damaged books. Serve a copy of a backup."

      - alert: PairgateTollKeysMissing
        expr: pairgate_toll_periods_without_keys > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has a period whose keys pairgated lacks. See pairgate-toll status."

      - alert: PairgateScrubOverdue
        expr: time() - pairgate_ledger_checked_timestamp_seconds > 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not checked its spent tokens for a day. See its log."

      - alert: PairgateCertificateExpiring
        expr: pairgate_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ $labels.instance }} ends within 14 days."

      # An outcome's series begins with its first request, which increase() alone would miss.
      - alert: PairgateRequestsFailing
        expr: |
          sum by (job, instance, outcome) (
            increase(pairgate_requests_total{outcome=~"INTERNAL_ERROR|STORAGE_FAILED|STORAGE_FULL|AUDIT_FAILED"}[10m]) > 0
            or (
              pairgate_requests_total{outcome=~"INTERNAL_ERROR|STORAGE_FAILED|STORAGE_FULL|AUDIT_FAILED"}
              unless last_over_time(pairgate_requests_total[1h] offset 10m)
            )
          )
        labels: {severity: warning}
        annotations:
          summary: "Requests to {{ $labels.instance }} fail with {{ $labels.outcome }}."

      - alert: PairgateOverloaded
        expr: |
          sum by (job, instance) (rate(pairgate_requests_total{outcome="OVERLOADED"}[5m]))
            / sum by (job, instance) (rate(pairgate_requests_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} turns away over 5% of requests. Add cores or replicas."

      - alert: PairgateSlow
        expr: |
          histogram_quantile(0.99, sum by (job, instance, method, le) (
            rate(pairgate_request_duration_seconds_bucket{method=~"Verify|Sign|Redeem"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of {{ $labels.method }} calls to {{ $labels.instance }} take half a second."

      - alert: PairgateStrangers
        expr: sum by (job, instance) (rate(pairgate_requests_total{outcome="UNKNOWN_CALLER"}[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps getting calls with no valid credential."

      - alert: PairgateTollReaderQuarantined
        expr: pairgate_toll_quarantined_readers > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A reader of {{ $labels.instance }} is quarantined. See readers list."
