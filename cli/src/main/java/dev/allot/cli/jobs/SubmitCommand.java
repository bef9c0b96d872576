package dev.allot.cli.jobs;

import dev.allot.api.wire.Forecast;
import dev.allot.cli.cluster.Reports;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot submit}. */
@Command(
    name = "submit",
    customSynopsis = {
      "allot submit [OPTIONS] -- COMMAND...",
      "       allot submit [OPTIONS] -f FILE",
      "       allot submit [OPTIONS] SCRIPT [ARGUMENT...]"
    },
    description = "Queue a job and print its id.",
    footer = {
      "",
      "Tasks get your directory and environment, less Allot's token.",
      "A script's #SBATCH lines are read as sbatch reads them. Options override them.",
      "",
      "Examples:",
      "  allot submit --queue research --cpu 4 --memory 16Gi -- python train.py",
      "  allot submit --count 100 -- sh -c './simulate --seed $ALLOT_TASK_INDEX'",
      "  allot submit --dry-run -f train.yaml"
    })
public final class SubmitCommand implements Runnable {
  @Mixin private final JobOptions options = new JobOptions();

  @Option(
      names = "--dry-run",
      description = "Only show where it would run and whom it would preempt.")
  private boolean dryRun;

  @Option(
      names = "--sbatch",
      paramLabel = "OPTIONS",
      description = "One more #SBATCH line for the script, such as --sbatch='--array=1-9'.")
  private List<String> directives = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    options.readScript(directives);
    Submission submission = Submission.prepare(options, /* attached= */ false);
    if (submission.job().launch().interactive() != null) {
      throw Failure.badInput("an interactive job needs a user at its terminal; use 'allot run'");
    }
    if (dryRun) {
      Forecast forecast = submission.forecast();
      Terminal.warn(forecast.warnings());
      Terminal.show(json, forecast, Reports::forecast);
    } else {
      Terminal.show(json, submission.send(), accepted -> List.of(accepted.id()));
    }
  }
}
