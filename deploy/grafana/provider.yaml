apiVersion: 1
providers:
  - name: nextmove
    type: file
    options:
      path: /etc/grafana/dashboards
