# Scrapes a server on this machine: prometheus --config.file=deploy/prometheus.yml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: allot
    authorization:
      # A file beside this one, readable by Prometheus alone, with a token from `allot token create`.
      credentials_file: allot.token
    static_configs:
      - targets: ['127.0.0.1:7470']
