package dev.allot.server.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.metrics.AuroraVars;
import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.Metrics;
import dev.allot.api.metrics.QueueBean;
import dev.allot.api.metrics.Scrape;
import dev.allot.api.wire.Json;
import dev.allot.core.figures.Figures;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Loop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/**
 * Serves the metrics in every form. Each request reads the figures afresh, and the loop is held
 * only while they are copied.
 */
public final class MetricRoutes {
  private static final String JSON = "application/json";

  private final Loop loop;
  private final List<Supplier<CompletableFuture<Metrics>>> sources = new CopyOnWriteArrayList<>();

  public MetricRoutes(Loop loop, TurnTimes times) {
    this.loop = loop;
    include(() -> CompletableFuture.completedFuture(times));
  }

  /** Adds the metrics of something else in this process. */
  public void include(Supplier<CompletableFuture<Metrics>> source) {
    sources.add(source);
  }

  public void addTo(Routes routes) {
    routes.get(Audience.COLLECTORS, "/metrics", this::prometheus, "nodes");
    routes.get(Audience.COLLECTORS, "/metrics/snapshot", this::snapshot, Scrape.TIMEOUT);
    routes.get(Audience.COLLECTORS, "/vars", this::vars);
    routes.get(Audience.COLLECTORS, "/vars.json", this::varsJson, "pretty");
    routes.get(Audience.COLLECTORS, "/jmx", this::jmx, "qry");
  }

  private void prometheus(Call call) throws IOException {
    scrape(call.flag("nodes", true)).prometheus().writeTo(call.stream(Exposition.CONTENT_TYPE));
  }

  private void snapshot(Call call) {
    long timeout = Scrape.timeout(call.text(Scrape.TIMEOUT));
    call.reply(scrape(false).snapshot(timeout));
  }

  private void vars(Call call) {
    StringJoiner lines = new StringJoiner("\n");
    AuroraVars.of(figures()).forEach((name, value) -> lines.add(name + " " + value));
    call.reply("text/plain", lines.toString().getBytes(UTF_8));
  }

  private void varsJson(Call call) throws IOException {
    boolean pretty = call.flag("pretty", false);
    call.reply(
        JSON,
        (pretty ? Json.MAPPER.writerWithDefaultPrettyPrinter() : Json.MAPPER.writer())
            .writeValueAsBytes(AuroraVars.of(figures())));
  }

  private void jmx(Call call) {
    String query = call.text("qry");
    ObjectName pattern = query == null ? ObjectName.WILDCARD : objectName(query);
    call.reply(
        Map.of(
            "beans",
            QueueBean.all(figures()).stream()
                .filter(bean -> pattern.apply(objectName(bean.name())))
                .map(QueueBean::document)
                .toList()));
  }

  private Figures figures() {
    return loop.read(batch -> batch.scheduler().figures(batch.now()));
  }

  private Scrape scrape(boolean withNodes) {
    List<CompletableFuture<Metrics>> readings = new ArrayList<>();
    readings.add(
        CompletableFuture.supplyAsync(() -> readCluster(withNodes), Thread::startVirtualThread));
    sources.forEach(source -> readings.add(source.get()));
    return new Scrape(readings);
  }

  private Metrics readCluster(boolean withNodes) {
    return loop.read(
        batch ->
            new ClusterMetrics(
                batch.scheduler().figures(batch.now()),
                withNodes ? batch.scheduler().nodeTotals() : List.of()));
  }

  private static ObjectName objectName(String text) {
    try {
      return new ObjectName(text);
    } catch (MalformedObjectNameException e) {
      throw new InputException(
          "qry",
          0,
          Texts.quote(text)
              + " is not a JMX name or pattern such as Hadoop:name=QueueMetrics,*: "
              + Texts.printable(String.valueOf(e.getMessage())));
    }
  }
}
