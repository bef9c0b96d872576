# Four small tasks.
#   allot run -f examples/hello.yaml
name: hello
command: [sh, -c, 'echo "$GREETING from task $ALLOT_TASK_INDEX on $ALLOT_NODE"']
env: {GREETING: hello}
resources: {cpu: 0.5, memory: 64Mi}
count: 4
time_limit: 1m
