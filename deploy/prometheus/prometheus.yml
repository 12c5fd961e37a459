global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yaml]

scrape_configs:
  # One target for each replica: whichever worker answers reports for all of that replica's.
  - job_name: nextmove
    static_configs:
      - targets: ["nextmove:3000"]
