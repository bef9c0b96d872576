package dev.allot.server;

import static dev.allot.api.agent.Operation.Type.CREATE;
import static dev.allot.api.agent.Operation.Type.CREATE_BLOCK;
import static dev.allot.api.agent.Operation.Type.CREATE_VOLUME;
import static dev.allot.api.agent.Operation.Type.DESTROY;
import static dev.allot.api.agent.Operation.Type.DESTROY_BLOCK;
import static dev.allot.api.agent.Operation.Type.DESTROY_VOLUME;
import static dev.allot.api.agent.Operation.Type.RESERVE;
import static dev.allot.api.agent.Operation.Type.UNRESERVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.Operation.Outcome;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.OperationPage;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.StorageOperation;
import dev.allot.api.wire.VolumePage;
import dev.allot.api.wire.VolumeStatus;
import dev.allot.core.storage.Volume;
import dev.allot.server.history.Pruning;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StorageTest extends ServerFixture {
  private FakeProvider provider;

  @BeforeEach
  void joinNode() throws InterruptedException {
    provider = new FakeProvider(join("a", 2));
  }

  @Test
  void aCrashAtEachStepLosesNoOperationAndRepeatsNone() throws Exception {
    create("name: data, size: 1Gi");
    crashThrough(RESERVE, CREATE_VOLUME, CREATE);
    assertThat(volume("data").state()).isEqualTo(Volume.State.READY);
    assertThat(provider.disks).hasSize(1);

    destroy("data").as(VolumeStatus.class);
    crashThrough(DESTROY, DESTROY_VOLUME, UNRESERVE);
    assertThat(names("")).isEmpty();
    assertThat(provider.disks).isEmpty();
    assertThat(operations("state=pending")).isEmpty();
    assertThat(operations("state=finished")).hasSize(6);
    assertThat(operations("state=dropped")).hasSize(6);
  }

  @Test
  void aDroppedStepIsRetriedWithTheLatestVersionAndARepeatedStatusCountsOnce() throws Exception {
    create("name: raw, size: 1Gi, block: true");
    Operation stale = provider.expect(RESERVE);
    provider.version = "second";
    provider.end(stale, Outcome.DROPPED, "stale");
    Operation again = provider.expect(RESERVE);
    assertThat(again.id()).isNotEqualTo(stale.id());
    assertThat(again.disk()).isEqualTo(stale.disk());

    provider.end(stale, Outcome.DROPPED, "stale");
    provider.end(again, Outcome.FINISHED, "");
    provider.finish(CREATE_BLOCK, CREATE);
    destroy("raw");
    provider.finish(DESTROY, DESTROY_BLOCK, UNRESERVE);
    assertThat(operations("volume=raw")).hasSize(7);
  }

  @Test
  void aVolumeWhoseStepFailsIsUndoneAndForgotten() throws InterruptedException {
    create("name: data, size: 1Gi");
    provider.finish(RESERVE);
    provider.end(provider.expect(CREATE_VOLUME), Outcome.FAILED, "no mkfs");
    provider.finish(DESTROY_VOLUME, UNRESERVE);

    api.get("volumes/data").problem(404);
    assertThat(provider.disks).isEmpty();
    assertThat(operations("state=failed").getFirst().message()).isEqualTo("no mkfs");
  }

  @Test
  void aJobsVolumeWhoseStepFailsIsUndoneAndMadeAgain() throws InterruptedException {
    String job = api.submit("volumes: [{name: data, path: d, size: 1Gi}]");
    provider.end(provider.expect(RESERVE), Outcome.FAILED, "disk on fire");
    assertThat(why(job)).contains("reserve failed on node a: disk on fire");
    provider.finish(UNRESERVE);

    provider.make();
    assertThat(provider.agent.expect(ToAgent.Run.class).mounts())
        .extracting(ToAgent.Mount::disk)
        .containsExactlyElementsOf(provider.disks.keySet());
  }

  @Test
  void aFailedDestroyIsTriedAgain() throws InterruptedException {
    create("name: data, size: 1Gi");
    provider.make();
    destroy("data");
    provider.end(provider.expect(DESTROY), Outcome.FAILED, "a task has it");
    assertThat(volume("data").note()).contains("a task has it");
    provider.unmake();
    assertThat(names("")).isEmpty();
  }

  @Test
  void aVolumeThatIsDestroyedHalfMadeIsUndone() throws InterruptedException {
    create("name: data, size: 1Gi");
    provider.finish(RESERVE);
    Operation underWay = provider.expect(CREATE_VOLUME);
    destroy("data");
    provider.end(underWay, Outcome.FINISHED, "");
    provider.unmake();
    assertThat(names("")).isEmpty();
  }

  @Test
  void eachTaskGetsItsOwnVolumeWhereItCanRun() throws InterruptedException {
    FakeProvider other = new FakeProvider(join("b", 2));
    eventually().until(() -> api.get("pools").body().contains("\"b\""));
    api.submit(
        "count: 2, resources: {cpu: 2}, volumes: [{name: 'p-{task}', path: 'd{task}', size: 1Gi}]");

    for (FakeProvider each : List.of(provider, other)) {
      each.make();
      ToAgent.Run run = each.agent.expect(ToAgent.Run.class);
      String disk = each.disks.keySet().iterator().next();
      assertThat(run.mounts())
          .containsExactly(new ToAgent.Mount("local", disk, "d" + run.attempt().task()));
    }
    assertThat(names("limit=1")).containsExactly("p-1");
    assertThat(names("node=a")).hasSize(1);
  }

  @Test
  void aTasksVolumesGoWhereThereIsRoomForAllOfThem() throws InterruptedException {
    create("name: large, size: 6Gi");
    provider.make();
    new FakeProvider(join("b", 1));
    eventually().until(() -> api.get("pools").body().contains("\"b\""));

    api.submit("volumes: [{name: x, path: x, size: 3Gi}, {name: y, path: y, size: 3Gi}]");
    eventually().until(() -> names("node=b").size() == 2);
  }

  @Test
  void aFullPoolRefusesAVolumeAndKeepsAJobWaitingUntilThereIsRoom() throws InterruptedException {
    create("name: large, size: 8Gi");
    assertThat(api.send("POST", "volumes", "{name: more, size: 3Gi}").problem(409).detail())
        .isEqualTo(
            "the pools are full: it needs 3Gi, and the most that one has free is 2Gi, on node a");
    provider.make();

    String given = api.submit("volumes: [{name: unwanted, path: d, size: 3Gi}]");
    String job = api.submit("volumes: [{name: more, path: d, size: 3Gi}]");
    eventually().until(() -> why(job).contains("the pools are full"));
    api.cancel(given);
    eventually().until(() -> !names("").contains("unwanted"));

    destroy("large");
    provider.unmake();
    provider.make();
    provider.agent.expectRun();
  }

  @Test
  void badRequestsSayWhatIsWrongAndChangeNothing() throws InterruptedException {
    api.apply("queues: {default: {limit: {disk: 2Gi}}}");
    create("name: data, size: 1Gi");
    provider.make();

    assertThat(refusal("name: data, size: 1Gi", 409)).contains("exists already");
    assertThat(refusal("name: x, size: 2Gi", 409)).contains("limited to 2Gi");
    assertThat(refusal("name: x, size: 1Gi, queue: nobody", 400)).contains("nobody");
    assertThat(refusal("name: x, size: 1Gi, profile: fast", 409)).contains("on offer: default");
    assertThat(refusal("name: x, size: 1Gi, node: z", 409)).contains("no connected node named z");
    assertThat(refusal("name: ../x, size: 1Gi", 400)).contains("not allowed");
    destroy("absent").problem(404);
    assertThat(names("")).containsExactly("data");
    assertThat(api.get("queues").as(QueueList.class).queues())
        .allSatisfy(
            queue ->
                assertThat(queue.volumes().resources().get("disk")).isEqualTo(FakeProvider.GI));
    assertThat(api.get("/metrics").body())
        .contains("allot_queue_volumes{queue=\"default\"} 1.0", "allot_queue_volume_bytes{");
  }

  @Test
  void cancellingRetentionAndALostNodeDeleteNothing() throws Exception {
    String job = api.submit("volumes: [{name: data, path: d, size: 1Gi}]");
    provider.make();
    ToAgent.Run run = provider.agent.expect(ToAgent.Run.class);
    api.cancel(job);
    provider.agent.expect(ToAgent.Stop.class);
    assertThat(destroy("data").problem(409).detail()).contains("job " + job);
    provider.agent.exit(run.attempt(), 143, true);

    restart();
    new Pruning(server.loop(), server.store(), new Retention(Duration.ofSeconds(-1), 0, 0, 0))
        .prune();
    crash();
    api.get("jobs/" + job).problem(404);
    assertThat(operations("")).isEmpty();
    assertThat(volume("data").note()).isEqualTo("Its node a is not connected.");
    assertThat(destroy("data").problem(409).detail()).contains("is not connected");

    provider.attach(join("a", 2));
    api.submit("volumes: [{name: data, path: d}]");
    assertThat(provider.agent.expect(ToAgent.Run.class).mounts()).isEqualTo(run.mounts());
  }

  @Test
  void forceForgetsAVolumeWhoseNodeIsGone() throws InterruptedException {
    create("name: data, size: 1Gi");
    provider.expect(RESERVE);
    destroy("data");
    disconnect(provider.agent, "a");
    destroy("data").as(VolumeStatus.class);
    assertThat(names("")).containsExactly("data");

    destroy("data?force").as(VolumeStatus.class);
    assertThat(names("")).isEmpty();
    assertThat(operations("state=pending")).isEmpty();
  }

  /** Crashes once before each step reaches the provider, and once before its status is stored. */
  private void crashThrough(Operation.Type... steps) throws IOException, InterruptedException {
    for (Operation.Type step : steps) {
      Operation lost = provider.expect(step);
      crash();
      provider.attach(join("a", 2));
      assertThat(provider.agent.expect(ToAgent.Reconcile.class).operations())
          .containsExactly(lost.id());
      provider.end(lost, Outcome.DROPPED, "Unknown operation");

      Operation applied = provider.expect(step);
      crash();
      provider.attach(join("a", 2), applied.id());
      provider.end(applied, Outcome.FINISHED, "");
    }
  }

  private void create(String keys) {
    api.send("POST", "volumes", "{" + keys + "}").as(VolumeStatus.class);
  }

  private String refusal(String keys, int status) {
    return api.send("POST", "volumes", "{" + keys + "}").problem(status).detail();
  }

  private Api.Reply destroy(String name) {
    return api.send("DELETE", "volumes/" + name, "");
  }

  private VolumeStatus volume(String name) {
    return api.get("volumes/" + name).as(VolumeStatus.class);
  }

  private String why(String job) {
    return api.get("jobs/" + job + "/why").body();
  }

  private List<String> names(String query) {
    return api.get("volumes?" + query).as(VolumePage.class).volumes().stream()
        .map(VolumeStatus::name)
        .toList();
  }

  private List<StorageOperation> operations(String query) {
    return api.get("operations?" + query).as(OperationPage.class).operations();
  }
}
