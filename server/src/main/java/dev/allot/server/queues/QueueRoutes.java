package dev.allot.server.queues;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.QueueFile;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.QueuesApplied;
import dev.allot.core.Refusal;
import dev.allot.core.quota.QueueConfig;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Loop;
import dev.allot.server.loop.Rehearsals;
import io.javalin.http.HandlerType;
import java.io.IOException;

/** Shows and replaces the queue tree. */
public final class QueueRoutes {
  private static final String QUEUES = Routes.API + "/queues";

  private final Loop loop;
  private final Rehearsals rehearsals;

  public QueueRoutes(Loop loop, Rehearsals rehearsals) {
    this.loop = loop;
    this.rehearsals = rehearsals;
  }

  public void addTo(Routes routes) {
    routes.get(
        Audience.USERS,
        QUEUES,
        call ->
            call.reply(QueueList.of(loop.read(batch -> batch.scheduler().figures(batch.now())))));
    routes.get(
        Audience.USERS,
        QUEUES + "/config",
        call -> call.reply(QueueFile.toTree(loop.read(batch -> batch.scheduler().queueConfig()))));
    routes.add(Audience.ADMINS, HandlerType.PUT, QUEUES, this::apply, "dry_run", "force");
  }

  private void apply(Call call) throws IOException {
    boolean force = call.flag("force", false);
    Mapping document = QueueFile.document(call.body(QueueFile.MAX_BYTES));
    QueueConfig config = QueueFile.read(document);
    try {
      call.reply(
          call.flag("dry_run", false)
              ? rehearsals.forecast(rehearsal -> rehearsal.configure(config, force))
              : new QueuesApplied(
                  call.write(
                      loop, batch -> batch.scheduler().configure(batch.now(), config, force))));
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, document);
    }
  }
}
