# Scrapes a server on this machine: prometheus --config.file=deploy/prometheus.yml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: allot
    authorization:
      # Beside this file, and readable by Prometheus alone: allot token create --role viewer
      credentials_file: allot.token
    static_configs:
      # With standbys, list every server: only the leader reports the cluster.
      - targets: ['127.0.0.1:7470']
