package dev.allot.cli.access;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.UserRequest;
import dev.allot.cli.terminal.Pairs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code user add} and {@code user set} can state. */
final class UserOptions {
  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description = "user (at first), admin or viewer (metrics only).")
  private @Nullable String role;

  @Option(
      names = {"--groups", "--group"},
      paramLabel = "GROUP,…",
      description = "All of their groups, which queues name as group:GROUP; '' for none.")
  private @Nullable List<String> groups;

  @Option(
      names = "--root",
      negatable = true,
      description = "Let their jobs run where their account has uid 0.")
  private @Nullable Boolean root;

  @Option(
      names = "--limit",
      paramLabel = "NAME=N",
      description = "rate, streams, jobs or tasks: a number, 'default' or 'unlimited'.")
  private List<String> limits = new ArrayList<>();

  UserRequest request(@Nullable String name) {
    Map<String, String> stated = new TreeMap<>();
    Pairs.over(Mapping.empty(), "--limit", items(limits))
        .entries()
        .forEach((limit, most) -> stated.put(limit, most.text()));
    return new UserRequest(
        name,
        role == null ? null : Value.of("--role", role).choice(Role.class),
        groups == null ? null : items(groups),
        root,
        stated);
  }

  private static List<String> items(List<String> given) {
    return given.stream()
        .flatMap(list -> Stream.of(list.split(",", -1)))
        .filter(item -> !item.isBlank())
        .toList();
  }
}
