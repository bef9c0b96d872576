package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.client.Query;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.PoolList;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.StorageOperation;
import dev.allot.api.wire.TokenRequest;
import dev.allot.cli.harness.Relay;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A filesystem and a block device go through all eight operations side by side. The server is
 * killed when it has committed each, and the agent when it has applied each.
 */
class VolumeCrashIT {
  private static final int STEPS = 3;
  private static final long SIZE = 32 << 20;

  @AutoClose private final HttpClient http = HttpClient.newHttpClient();
  @AutoClose private Relay relay;
  @AutoClose private Sandbox box;
  private final Set<String> disks = new HashSet<>();
  private String token;
  private Running server;
  private Running agent;
  private int volumes = 1;

  @BeforeEach
  void start() throws IOException {
    box = new Sandbox();
    server = box.server();
    relay = new Relay(box::endpoint);
    token = box.client().createToken(TokenRequest.of(Role.AGENT)).token();
    startAgent();
  }

  @Test
  void killsAtEveryStepLeakNothingAndLoseNoData() throws Exception {
    Sandbox.await().until(() -> !box.client().pools().pools().isEmpty());
    PoolList.Pool pool = box.client().pools().pools().getFirst();
    relay.lose(ToAgent.Apply.class::isInstance);
    Running create = box.allot("volume", "create", "data", "--size", "32Mi");
    if (pool.blocks()) {
      box.client().createVolume(new VolumeFile("raw", "default", SIZE, true, null, null));
      volumes++;
    }
    killThroughSteps();
    assertThat(create.result()).isEqualTo("volume data is ready: 32Mi on far");
    run("echo precious > data/file", "data");
    if (pool.blocks()) {
      run("echo precious > raw", "raw");
    }

    agent.signal("KILL").exits(137);
    server.signal("KILL").exits(137);
    server = box.server();
    startAgent();
    run("grep precious data/file", "data");
    if (pool.blocks()) {
      run("head -c 8 raw | grep precious", "raw");
    }

    Running destroy = box.allot("volume", "destroy", "data");
    if (pool.blocks()) {
      box.client().destroyVolume("raw", false);
    }
    killThroughSteps();
    destroy.exits(0);

    Sandbox.await().until(() -> box.client().volumes(Query.NONE).volumes().isEmpty());
    List<StorageOperation> operations = box.client().operations(Query.NONE).operations();
    assertThat(operations)
        .filteredOn(operation -> operation.state() != StorageOperation.State.DROPPED)
        .hasSize(2 * STEPS * volumes)
        .allMatch(operation -> operation.state() == StorageOperation.State.FINISHED);
    assertThat(disks).hasSize(volumes);
    assertNothingIsPending();
    assertNothingIsLeft();
  }

  private void killThroughSteps() throws IOException, InterruptedException {
    for (int step = 0; step < STEPS; step++) {
      relay
          .awaitLost(volumes)
          .forEach(lost -> disks.add(((ToAgent.Apply) lost).operation().disk()));
      server.signal("KILL").exits(137);
      relay.lose(
          message ->
              message instanceof ToServer.OperationEnded ended
                  && ended.status().outcome() == Operation.Outcome.FINISHED);
      server = box.server();

      relay.awaitLost(volumes);
      agent.signal("KILL").exits(137);
      relay.lose(ToAgent.Apply.class::isInstance);
      startAgent();
    }
  }

  private void startAgent() throws IOException {
    String data = box.file("node").toString();
    String[] command = {
      "agent", "--server", relay.url(), "--name", "far", "--data", data, "--port", "0"
    };
    agent = box.allot(Map.of("ALLOT_TOKEN", token), command).says("/metrics\n");
  }

  private void run(String script, String volume) {
    String job = box.submit(script, "volumes: [{name: %1$s, path: %1$s}]".formatted(volume));
    assertThat(box.client().awaitEnd(job, _ -> {}))
        .satisfies(
            ended -> assertThat(ended.state()).as("%s", ended).isEqualTo(JobState.SUCCEEDED));
  }

  private void assertNothingIsPending() throws IOException, InterruptedException {
    URI url = URI.create(agent.out().substring(agent.out().lastIndexOf("http://")).strip());
    HttpRequest request =
        HttpRequest.newBuilder(url.resolve("/metrics/snapshot"))
            .header("Authorization", "Bearer " + token)
            .build();
    String snapshot = http.send(request, HttpResponse.BodyHandlers.ofString()).body();
    assertThat(Json.MAPPER.readTree(snapshot).properties())
        .filteredOn(metric -> metric.getKey().matches("resource_providers/.*/pending"))
        .hasSize(Operation.Type.values().length)
        .allMatch(metric -> metric.getValue().asInt() == 0);
  }

  private void assertNothingIsLeft() throws IOException {
    try (Stream<Path> files = Files.walk(box.file("node"))) {
      assertThat(files).noneMatch(file -> disks.stream().anyMatch(file.toString()::contains));
    }
    String mountsAndLoops = "cat /proc/[0-9]*/mountinfo /sys/block/loop*/loop/backing_file; true";
    assertThat(box.shell(mountsAndLoops).result()).doesNotContain(box.file("").toString());
  }
}
