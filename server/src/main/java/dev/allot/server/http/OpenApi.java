package dev.allot.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.server.support.Bundled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** The API's description. Each area keeps its part in a file, and they are served as one. */
public final class OpenApi {
  private static final List<String> PARTS =
      List.of(
          "common",
          "jobs",
          "services",
          "queues",
          "nodes",
          "history",
          "storage",
          "access",
          "operations");

  private OpenApi() {}

  public static void addTo(Routes routes) {
    routes.get(
        Audience.USERS,
        Routes.API + "/openapi.yaml",
        call -> call.reply("application/yaml", Whole.TEXT.getBytes(UTF_8)));
  }

  /** Put together when first asked for, so that it does not slow a server's start. */
  private static final class Whole {
    static final String TEXT =
        new Dump(DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).build())
            .dumpToString(PARTS.stream().map(OpenApi::read).reduce(Map.of(), OpenApi::merge));
  }

  private static Object read(String part) {
    return new Load(LoadSettings.builder().build())
        .loadFromString(Bundled.text(OpenApi.class, "/dev/allot/server/openapi/" + part + ".yaml"));
  }

  private static Object merge(Object first, Object second) {
    if (first instanceof Map<?, ?> some && second instanceof Map<?, ?> more) {
      Map<Object, Object> all = new LinkedHashMap<>(some);
      more.forEach((key, value) -> all.merge(key, value, OpenApi::merge));
      return all;
    }
    throw new IllegalStateException("two parts define one key: " + first + " and " + second);
  }
}
