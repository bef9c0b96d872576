# Counts to 100, and keeps its place on a volume. If it is preempted, it is started again on the
# volume's node and resumes from its checkpoint. The volume is made on the first submission.
#   allot run -f examples/volume.yaml --scratch
#   allot volume destroy checkpoints
name: count
command:
  - sh
  - -c
  - |
    step=0
    if [ -e ckpt/step ]; then
      step=$(cat ckpt/step)
      echo "resuming after step $step"
    fi
    while [ "$step" -lt 100 ]; do
      step=$((step + 1))
      echo "$step" > ckpt/step.new && mv ckpt/step.new ckpt/step
      touch "$ALLOT_CHECKPOINT_FILE"
      echo "step $step"
      sleep 1
    done
resources: {cpu: 1}
volumes: [{name: checkpoints, path: ckpt, size: 64Mi}]
