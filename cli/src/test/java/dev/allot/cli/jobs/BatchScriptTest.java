package dev.allot.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.format.JobFile;
import dev.allot.core.job.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class BatchScriptTest {
  @TempDir private Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          -t 90                                    | time_limit: 90m
          --time=1:30                              | time_limit: 2m
          --time 1:30:00                           | time_limit: 90m
          -t2-12                                   | time_limit: 60h
          -t 1-0:30                                | time_limit: 24h30m
          -t 1-0:0:1                               | time_limit: 24h1m
          -t 0                                     | time_limit: never
          --mem=4000                               | resources: {cpu: 1, memory: 4000Mi}
          --mem=16gb -c4                           | resources: {cpu: 4, memory: 16Gi}
          --mem=1500K                              | resources: {cpu: 1, memory: 2Mi}
          -N 1 -n 3 -c 2 --mem-per-cpu=1G          | resources: {cpu: 6, memory: 6Gi}
          --nodes=1-2 --ntasks-per-node=4          | resources: {cpu: 4}
          --gres=gpu:2,fpga --cpus-per-gpu=3       | resources: {cpu: 6, gpu: 2, fpga: 1}
          -n2 --gpus-per-task=2 --mem-per-gpu=1G   | resources: {cpu: 2, gpu: 4, memory: 4Gi}
          --array=0,6,16-32:4,6%2                  | count: 7, max_running: 2
          -d afterok:1:2,afterany:3,afternotok:4   | after: {success: [1, 2], either: [3], failure: [4]}
          -p a -p ml/gpu -H # -p b                 | queue: ml/gpu, hold: true
          --requeue --no-requeue                   | requeue: false
          -x n1,n2                                 | constraints: {node: {not: [n1, n2]}}
          -w n1                                    | constraints: {node: n1}
          """)
  void aDirectiveMeansWhatItDoesToSlurm(String directive, String fields) throws IOException {
    assertThat(submit("#!/bin/sh\n#SBATCH " + directive).spec()).isEqualTo(spec(fields));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `#SBATCH --mail-type=END`       | '--mail-type' is not supported
          `#SBATCH --partiton=a`          | did you mean --partition?
          `#SBATCH -N 2`                  | -N: Slurm runs the script on one node
          `#SBATCH --mem=0`               | all of a node's memory
          `#SBATCH --mem=1.5G`            | is not a size
          `#SBATCH --mem=1 --mem-per-cpu=1` | cannot be combined with --mem
          `#SBATCH --gres=gpu:a100:1`     | a type is a node's label
          `#SBATCH --time=1h`             | is not a time
          `#SBATCH --time = 5`            | '5' is not an option
          `#SBATCH --time`                | needs a value
          `#SBATCH -a 5-1`                | must rise
          `#SBATCH -d after:5`            | 'after' is not supported
          `#SBATCH -d afterok:5?afterok:6` | '?' is not supported
          `#SBATCH -p a,b`                | one queue
          `#SBATCH -o %z.out`             | '%z' is not a replacement symbol
          `#SBATCH -J "a`                 | a quote is not closed
          `#SBATCH -t 5 --signal=USR1@30` | write B:SIGNAL@SECONDS
          cd x && srun -n 4 ./a           | Allot has no job steps
          """)
  void whatWouldMeanSomethingElseIsRefusedWithItsLine(String line, String cause) {
    assertThatThrownBy(() -> submit("#!/bin/bash\n" + line + "\n"))
        .hasMessageContaining("job.sh: line 2")
        .hasMessageContaining(cause);
  }

  @Test
  void directivesEndAtTheFirstCommandAndYieldToOptions() throws IOException {
    String script =
        "#!/bin/sh\n\n# why\n#SBATCH -c 2 --mem-per-cpu=1G -t 5\ntrue\n#SBATCH -p late\n";
    assertThat(submit(script, "--cpu", "3", "--time-limit", "1h").spec())
        .isEqualTo(spec("resources: {cpu: 3, memory: 3Gi}, time_limit: 1h"));
  }

  @Test
  void optionsMirrorAJobsFields() throws IOException {
    String options =
        "--kind service --count 3 --min-available 2 --hold --after-success 1,2"
            + " --constraint rack=a,b,zone!=c,os=linux --at-most zone=1";
    assertThat(submit("#!/bin/sh\n", options.split(" ")).spec())
        .isEqualTo(
            spec(
                "kind: service, count: 3, min_available: 2, hold: true, after: {success: [1, 2]},"
                    + " constraints: {rack: [a, b], zone: {not: [c], at_most: 1}, os: linux}"));
    assertThat(
            submit(
                    "#!/bin/sh\n",
                    "--count=9",
                    "--only=0-2,7",
                    "--max-running=2",
                    "--on-lost-node=replace")
                .spec())
        .isEqualTo(spec("count: 9, only: [0-2, 7], max_running: 2, on_lost_node: replace"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/bin/sh", "/usr/bin/env bash"})
  void theCapturedScriptGetsItsArgumentsIndexAndFiles(String interpreter) throws Exception {
    JobFile job =
        submit(
            """
            \ufeff#!%s
            #SBATCH --array=3,10-20:5 -c 2 --export=SEED=4
            #SBATCH -J "it's $(a) job" -o %%x-%%A-%%3a.out -e %%j.err
            #%s
            echo "$1|$SLURM_ARRAY_TASK_ID of $SLURM_ARRAY_TASK_MAX|$SLURM_CPUS_PER_TASK|$SEED$HOME"
            echo oops >&2
            exit 3
            """
                .formatted(interpreter, "é".repeat(100_000))
                .replace("\n", "\r\n"));
    Files.delete(directory.resolve("job.sh"));
    Path output = Files.writeString(directory.resolve("it's $(a) job-7-015.out"), "stale\n");
    assertThat(run(job, 2)).isEqualTo(3);
    assertThat(output).hasContent("a  $b|15 of 20|2|4");
    assertThat(directory.resolve("7_15.err")).hasContent("oops");
  }

  @Test
  void theScriptIsWarnedBeforeItsTimeLimit() throws Exception {
    JobFile job =
        submit(
            """
            #!/bin/bash
            #SBATCH --time=1 --signal=B:USR1@59
            sleep 600 &
            trap 'kill $!; srun echo warned $SLURM_JOB_ID; exit 0' USR1
            wait
            """);
    assertThat(run(job, 0)).isZero();
    assertThat(directory.resolve("slurm-7.out")).hasContent("warned 7");
  }

  private JobFile submit(String script, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.add(Files.writeString(directory.resolve("job.sh"), script).toString());
    arguments.add("a  $b");
    JobOptions parsed = new JobOptions();
    new CommandLine(parsed).setStopAtPositional(true).parseArgs(arguments.toArray(String[]::new));
    parsed.readScript(List.of());
    return parsed.inheriting(parsed.read(parsed.input()), "a token", false);
  }

  /** Starts one task of job 7 as an agent would. */
  private int run(JobFile job, int task) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(job.launch().command()).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(job.launch().environment());
    builder
        .environment()
        .putAll(
            Map.of(
                "ALLOT_JOB_ID",
                "7",
                "ALLOT_JOB_NAME",
                job.spec().name(),
                "ALLOT_TASK_INDEX",
                Integer.toString(task),
                "ALLOT_ATTEMPT",
                "1"));
    return builder.start().waitFor();
  }

  private static JobSpec spec(String fields) {
    byte[] job = ("{command: [job.sh], " + fields + "}").getBytes(UTF_8);
    return JobFile.read(JobFile.document(job), "").spec();
  }
}
