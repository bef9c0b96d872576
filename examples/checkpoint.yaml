# Counts to 100, and goes on where it was if it is preempted. It reports each save, so Allot knows
# that taking it loses little.
#   allot run -f examples/checkpoint.yaml
name: count
command:
  - sh
  - -c
  - |
    saved=count-$ALLOT_JOB_ID.saved
    step=$(cat "$saved" 2>/dev/null || echo 0)
    while [ "$step" -lt 100 ]; do
      sleep 1
      step=$((step + 1))
      echo "$step" > "$saved.new" && mv "$saved.new" "$saved"
      touch "$ALLOT_CHECKPOINT_FILE"
      echo "step $step"
    done
    rm "$saved"
resources: {cpu: 1}
