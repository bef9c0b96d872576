package dev.allot.bench.live;

import static dev.allot.bench.Checks.check;

import dev.allot.api.client.Endpoint;
import dev.allot.bench.Run;
import dev.allot.bench.Timings;
import dev.allot.bench.process.Daemon;
import dev.allot.bench.process.Shell;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A private Nomad server and client, with everything off that would call another address. */
final class Nomad implements AutoCloseable {
  /** Of Nomad 1.11.3 on a two-core machine, for runs in which it is not measured. */
  static final Map<Measure, Double> QUOTED =
      Map.of(
          Measure.TASKS,
          7.5,
          Measure.START,
          62.0,
          Measure.START_BY_PREEMPTION,
          71.0,
          Measure.SUBMISSIONS,
          885.0,
          Measure.STATUS,
          56.0,
          Measure.COLD_START,
          3200.0,
          Measure.IDLE_MEMORY,
          199.0);

  private static final Endpoint SERVER = new Endpoint(URI.create("http://127.0.0.1:4646"), "");
  private static final String SETTINGS =
      """
      common() { cat <<END
      data_dir = "$PWD/$1"
      bind_addr = "127.0.0.1"
      log_level = "warn"
      disable_update_check = true
      ports { http = $2 }
      advertise {
        http = "127.0.0.1"
        rpc = "127.0.0.1"
        serf = "127.0.0.1"
      }
      consul {
        auto_advertise = false
        server_auto_join = false
        client_auto_join = false
      }
      END
      }
      { common server 4646; cat <<END
      server {
        enabled = true
        bootstrap_expect = 1
      }
      END
      } >server.hcl
      { common client 5646; cat <<END
      client {
        enabled = true
        servers = ["127.0.0.1:4647"]
        network_interface = "lo"
        alloc_mounts_dir = "$PWD/mounts"
        cpu_total_compute = 8000
        options = {
          "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
          "driver.allowlist" = "raw_exec"
        }
      }
      plugin "raw_exec" {
        config { enabled = true }
      }
      END
      } >client.hcl
      """;
  private static final String JOB =
      """
      {"Job": {"ID": "%s", "Type": "batch", "TaskGroups": [{"Name": "g", "Tasks": [{"Name": "t",
        "Driver": "raw_exec", "Config": {"command": "/bin/true"}, "LogConfig": {"Disabled": true},
        "Resources": {"CPU": %d, "MemoryMB": 32}}]}]}}
      """;

  private final Run run;
  private final Path home;
  private final Shell shell;
  private final List<Daemon> daemons = new ArrayList<>();

  Nomad(Run run) {
    this.run = run;
    home = run.directory("nomad");
    shell = Shell.unprivileged(home, Map.of("HOME", home.toString()));
    shell.run(SETTINGS);
  }

  Map<Measure, Double> measure() {
    Map<Measure, Double> figures = new HashMap<>();
    figures.put(Measure.COLD_START, Timings.millisOf(this::startAndRunOne));
    figures.put(Measure.IDLE_MEMORY, daemons.stream().mapToDouble(Daemon::residentMebibytes).sum());
    figures.put(
        Measure.STATUS, Timings.median(1, run.size(9, 1), () -> shell.millisOf("nomad status")));
    int calls = run.size(2_000, 40);
    figures.put(
        Measure.SUBMISSIONS,
        Clients.callsPerSecond(
            SERVER,
            calls,
            (connection, index) ->
                connection.call("POST", "/v1/jobs", JOB.formatted("big" + index, 64_000))));
    check(
        get("/v1/jobs?prefix=big").split("\"SubmitTime\"", -1).length == calls + 1,
        "Nomad's submissions are missing");
    return figures;
  }

  @Override
  public void close() {
    daemons.reversed().forEach(Daemon::close);
  }

  private void startAndRunOne() {
    start("server")
        .awaitUntil(
            "it has a keyring",
            () ->
                shell.succeeds(": </dev/tcp/127.0.0.1/4646")
                    && get("/v1/status/leader").contains("4647")
                    && get("/v1/operator/keyring/keys").contains("active"));
    Daemon client = start("client");
    try (Connection connection = new Connection(SERVER)) {
      connection.call("POST", "/v1/jobs", JOB.formatted("first", 1000));
    }
    client.awaitUntil(
        "the first job is done", () -> get("/v1/job/first/summary").contains("\"Complete\":1"));
  }

  private Daemon start(String role) {
    daemons.add(
        new Daemon(
            shell,
            home.resolve(role + ".log"),
            List.of("nomad", "agent", "-config=" + role + ".hcl")));
    return daemons.getLast();
  }

  private static String get(String path) {
    try (Connection connection = new Connection(SERVER)) {
      return connection.get(path);
    }
  }
}
