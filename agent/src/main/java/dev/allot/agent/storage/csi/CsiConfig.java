package dev.allot.agent.storage.csi;

import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.format.Amounts;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import dev.allot.core.resource.Resources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A provider that drives a CSI plugin.
 *
 * @param command empty to attach to a plugin that something else runs
 * @param endpoint the plugin's socket; null for one in the provider's directory
 * @param refreshMillis how often its pools are reconciled
 */
public record CsiConfig(
    String name,
    List<String> command,
    @Nullable Path endpoint,
    long refreshMillis,
    Map<String, String> secrets,
    Map<String, Profile> profiles) {
  public static final long REFRESH_MILLIS = 30 * Millis.SECOND;
  public static final int MAX_FILE_BYTES = 1 << 20;

  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]{0,62}");

  /**
   * A kind of volume that users can ask for.
   *
   * @param capacity the most that may be reserved; null for all that the plugin reports
   */
  public record Profile(
      Map<String, String> parameters,
      List<Form> forms,
      String fsType,
      List<String> mountFlags,
      @Nullable Long capacity) {}

  private enum Kind {
    FILESYSTEM,
    BLOCK
  }

  /** Throws an {@link dev.allot.api.format.InputException} that names the field and line. */
  public static List<CsiConfig> readAll(Mapping file) {
    Mapping top = file.allowOnly(List.of("providers"));
    List<CsiConfig> configs = new ArrayList<>();
    top.require("providers")
        .mapping()
        .entries()
        .forEach((name, value) -> configs.add(read(name(name, value), value.mapping())));
    return configs;
  }

  @Override
  public String toString() {
    return "CsiConfig[" + name + "]";
  }

  private static CsiConfig read(String name, Mapping provider) {
    provider.allowOnly(List.of("command", "endpoint", "refresh", "secrets", "profiles"));
    List<String> command = texts(provider, "command");
    Path endpoint = provider.get("endpoint").map(CsiConfig::socket).orElse(null);
    long refresh = provider.get("refresh").map(Value::duration).orElse(REFRESH_MILLIS);
    if (name.equals(ProviderState.LOCAL)) {
      throw provider.error("that is the built-in provider's name; choose another");
    } else if (command.isEmpty() && endpoint == null) {
      throw provider.error(
          "needs a command that runs the plugin, or the endpoint of a running one");
    } else if (refresh <= 0) {
      throw provider.require("refresh").error("must be above 0");
    }
    Map<String, Profile> profiles = new LinkedHashMap<>();
    provider
        .require("profiles")
        .mapping()
        .entries()
        .forEach((profile, value) -> profiles.put(name(profile, value), profile(value.mapping())));
    return new CsiConfig(name, command, endpoint, refresh, pairs(provider, "secrets"), profiles);
  }

  private static Profile profile(Mapping profile) {
    profile.allowOnly(List.of("parameters", "forms", "fs_type", "mount_flags", "capacity"));
    List<Form> forms =
        profile.get("forms").map(Value::list).orElse(List.of()).stream()
            .map(form -> Form.valueOf(form.choice(Kind.class).name()))
            .distinct()
            .toList();
    return new Profile(
        pairs(profile, "parameters"),
        forms.isEmpty() ? List.of(Form.FILESYSTEM) : forms,
        profile.get("fs_type").map(Value::text).orElse(""),
        texts(profile, "mount_flags"),
        profile
            .get("capacity")
            .map(value -> value.parse(text -> Amounts.parse(Resources.DISK, text)))
            .orElse(null));
  }

  private static Path socket(Value value) {
    String path = value.text().strip().replaceFirst("^unix://", "");
    if (!path.startsWith("/") || path.contains("\0")) {
      throw value.error("expected the absolute path of a Unix socket");
    }
    return Path.of(path);
  }

  private static String name(String name, Value at) {
    if (!NAME.matcher(name).matches()) {
      throw at.error("a name is up to 63 lower-case letters, digits, '_' or '-'");
    }
    return name;
  }

  private static List<String> texts(Mapping mapping, String key) {
    return mapping.get(key).map(Value::list).orElse(List.of()).stream().map(Value::text).toList();
  }

  private static Map<String, String> pairs(Mapping mapping, String key) {
    Map<String, String> pairs = new LinkedHashMap<>();
    mapping
        .get(key)
        .ifPresent(all -> all.mapping().entries().forEach((k, v) -> pairs.put(k, v.text())));
    return pairs;
  }
}
