package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.allot.api.agent.Protocol;
import dev.allot.api.format.Document;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.QueueFile;
import dev.allot.api.format.Value;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.terminal.Pty;
import dev.allot.api.terminal.TerminalState;
import dev.allot.api.wire.AddressList;
import dev.allot.api.wire.AttemptPage;
import dev.allot.api.wire.EventPage;
import dev.allot.api.wire.Forecast;
import dev.allot.api.wire.Identity;
import dev.allot.api.wire.JobAccepted;
import dev.allot.api.wire.JobPage;
import dev.allot.api.wire.JobPreempted;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Limit;
import dev.allot.api.wire.NodeList;
import dev.allot.api.wire.NodeRemoved;
import dev.allot.api.wire.OperationPage;
import dev.allot.api.wire.Output;
import dev.allot.api.wire.PoolList;
import dev.allot.api.wire.PreemptionPage;
import dev.allot.api.wire.PreemptionSums;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.QueuesApplied;
import dev.allot.api.wire.Scaled;
import dev.allot.api.wire.TokenIssued;
import dev.allot.api.wire.TokenList;
import dev.allot.api.wire.TokenRequest;
import dev.allot.api.wire.UsageHistory;
import dev.allot.api.wire.UsageReport;
import dev.allot.api.wire.UserList;
import dev.allot.api.wire.UserRequest;
import dev.allot.api.wire.VolumePage;
import dev.allot.api.wire.Why;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.server.http.Routes;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenApiTest extends ServerFixture {
  private Mapping document;

  @BeforeEach
  void fetch() {
    document = Document.read(api.get("openapi.yaml").body().getBytes(UTF_8), 1 << 20);
  }

  @Test
  void itDescribesExactlyTheApisRoutesAndTheirParameters() {
    Map<String, Set<String>> served = new TreeMap<>(Map.of("get " + Protocol.PATH, Set.of()));
    server.routes().all().stream()
        .filter(route -> route.path().startsWith(Routes.API) || route.path().equals("/healthz"))
        .forEach(
            route ->
                served.put(
                    route.method().name().toLowerCase(Locale.ROOT) + " " + route.path(),
                    Set.copyOf(route.parameters())));

    Map<String, Set<String>> described = new TreeMap<>();
    at("paths")
        .entries()
        .forEach(
            (path, methods) ->
                methods
                    .mapping()
                    .entries()
                    .forEach(
                        (method, operation) ->
                            described.put(method + " " + path, queryOf(operation.mapping()))));

    assertThat(described).isEqualTo(served);
  }

  @Test
  void itsSchemasHaveTheFieldsAndConstantsOfTheRecords() {
    Stream.of(
            Problem.class,
            JobAccepted.class,
            JobPage.class,
            AttemptPage.class,
            Output.class,
            Why.class,
            Forecast.class,
            QueueList.class,
            QueuesApplied.class,
            UsageHistory.class,
            UsageReport.class,
            NodeList.class,
            AddressList.class,
            Scaled.class,
            JobPreempted.class,
            NodeRemoved.class,
            EventPage.class,
            PreemptionPage.class,
            PreemptionSums.class,
            VolumePage.class,
            PoolList.class,
            OperationPage.class,
            TokenRequest.class,
            TokenList.class,
            UserRequest.class,
            UserList.class,
            Identity.class,
            TerminalState.class,
            Pty.class,
            TokenIssued.class)
        .forEach(this::checkSchema);
    assertThat(at("components/schemas/JobFile/properties").entries().keySet())
        .containsAll(JobFile.SCHEDULING_KEYS);
    assertThat(at("components/schemas/VolumeFile/properties").entries())
        .containsOnlyKeys(VolumeFile.KEYS);
    assertThat(at("components/schemas/QueueFile/properties").entries())
        .containsOnlyKeys(QueueFile.KEYS);
  }

  @Test
  void everyReferenceLeadsSomewhere() {
    List<String> targets =
        Pattern.compile("'#/([^']+)'")
            .matcher(api.get("openapi.yaml").body())
            .results()
            .map(found -> found.group(1))
            .toList();

    assertThat(targets)
        .isNotEmpty()
        .allSatisfy(target -> assertThat(at(target).entries()).isNotEmpty());
  }

  private void checkSchema(Type type) {
    if (type instanceof ParameterizedType container) {
      Stream.of(container.getActualTypeArguments()).forEach(this::checkSchema);
    } else if (type instanceof Class<?> choice && choice.isEnum()) {
      assertThat(schemaOf(choice).require("enum").list())
          .map(Value::text)
          .containsExactlyElementsOf(
              Stream.of(choice.getEnumConstants())
                  .map(constant -> Json.name((Enum<?>) constant))
                  .toList());
    } else if (type instanceof Class<?> record
        && record.isRecord()
        && !Set.of(Resources.class, Limit.class, ResourceSeconds.class).contains(record)) {
      List<RecordComponent> components = List.of(record.getRecordComponents());
      assertThat(schemaOf(record).require("properties").mapping().entries())
          .containsOnlyKeys(
              components.stream()
                  .map(
                      each ->
                          PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(
                              each.getName()))
                  .toList());
      components.forEach(component -> checkSchema(component.getGenericType()));
    }
  }

  private Mapping schemaOf(Class<?> type) {
    return at(
        "components/schemas/"
            + type.getName().substring(type.getPackageName().length() + 1).replace("$", ""));
  }

  private Set<String> queryOf(Mapping operation) {
    return operation.get("parameters").map(Value::list).orElse(List.of()).stream()
        .map(reference -> at(reference.mapping().require("$ref").text().substring("#/".length())))
        .filter(parameter -> parameter.require("in").text().equals("query"))
        .map(parameter -> parameter.require("name").text())
        .collect(Collectors.toSet());
  }

  private Mapping at(String path) {
    Mapping mapping = document;
    for (String key : path.split("/", -1)) {
      mapping = mapping.require(key).mapping();
    }
    return mapping;
  }
}
