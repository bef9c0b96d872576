package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.server.store.Schema;
import java.io.InputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Stores must open in every later release, and hold records under their Java names. If this fails,
 * add a migration to {@link Schema#CURRENT} and a listing for the new format.
 */
class StoredFormatTest {
  private static final List<String> STORED =
      List.of(
          "core.event.Event",
          "core.cluster.Snapshot",
          "api.agent.Launch",
          "api.format.JobVolume",
          "server.access.Token",
          "server.access.User",
          "server.jobs.Jobs$Body",
          "server.jobs.Jobs$Receipt",
          "server.ledger.Ledger$Claim",
          "server.ledger.Ledger$Notice",
          "server.services.AssignedPorts$Numbers",
          "server.storage.StoredVolume",
          "server.store.Journal$AccessChange",
          "server.store.Journal$Rejected");

  private final Map<Class<?>, String> lines = new HashMap<>();

  @Test
  void everyStoredNameOfThePresentFormatIsStillThere() throws Exception {
    for (String name : STORED) {
      describe(Class.forName("dev.allot." + name));
    }

    String listing = "format-" + Schema.CURRENT.format() + ".txt";
    try (InputStream frozen = StoredFormatTest.class.getResourceAsStream(listing)) {
      assertThat(lines.values().stream().sorted().collect(Collectors.joining("\n", "", "\n")))
          .isEqualTo(new String(frozen.readAllBytes(), UTF_8));
    }
  }

  private String describe(Type type) {
    if (type instanceof ParameterizedType generic) {
      return Stream.of(generic.getActualTypeArguments())
          .map(this::describe)
          .collect(Collectors.joining(", ", describe(generic.getRawType()) + "<", ">"));
    }
    Class<?> kind = (Class<?>) type;
    if (kind.getName().startsWith("dev.allot.") && lines.putIfAbsent(kind, "") == null) {
      lines.put(
          kind,
          kind.getSimpleName() + ": " + partsOf(kind).sorted().collect(Collectors.joining(", ")));
    }
    return kind.getSimpleName();
  }

  private Stream<String> partsOf(Class<?> kind) {
    if (kind.isEnum()) {
      return Stream.of(kind.getEnumConstants()).map(constant -> ((Enum<?>) constant).name());
    }
    return kind.isSealed()
        ? Stream.of(kind.getPermittedSubclasses()).map(this::describe)
        : Stream.of(kind.getRecordComponents()).map(this::describeComponent);
  }

  private String describeComponent(RecordComponent component) {
    return component.getName() + " " + describe(component.getGenericType());
  }
}
