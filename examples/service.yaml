# Two web servers, each on a port that its node chose. One that fails its check is replaced.
#   allot submit -f examples/service.yaml --scratch
#   curl "http://$(allot addresses hello --port http | head -1)/"
#   allot scale JOB 3
name: hello
kind: service
count: 2
resources: {cpu: 0.5}
ports: [http]
health: {http: /index.html, interval: 2s, failures: 2}
command:
  - sh
  - -c
  - |
    mkdir -p "site-$ALLOT_TASK_INDEX" && cd "site-$ALLOT_TASK_INDEX"
    echo "task $ALLOT_TASK_INDEX, attempt $ALLOT_ATTEMPT" > index.html
    exec python3 -m http.server "$ALLOT_PORT_HTTP"
