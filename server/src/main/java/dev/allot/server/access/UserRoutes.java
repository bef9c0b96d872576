package dev.allot.server.access;

import dev.allot.api.format.Document;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.UserLimit;
import dev.allot.api.wire.UserList;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Loop;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Manages users, and tells callers who they are. */
public final class UserRoutes {
  private static final String USERS = Routes.API + "/users";
  private static final String USER = USERS + "/{name}";
  private static final int MAX_BYTES = 64 << 10;
  private static final int MAX_GROUPS = 256;
  private static final List<String> KEYS = List.of("role", "groups", "root", "limits");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.@-]{0,63}");

  private final Directory directory;
  private final Users users;

  public UserRoutes(Loop loop, Directory directory) {
    this.directory = directory;
    this.users = new Users(loop, directory);
  }

  public void addTo(Routes routes) {
    routes.get(
        Audience.ANY_TOKEN, Routes.API + "/whoami", call -> call.reply(call.caller().identity()));
    routes.get(Audience.ADMINS, USERS, this::list);
    routes.add(Audience.ADMINS, HandlerType.POST, USERS, this::add);
    routes.get(Audience.ADMINS, USER, this::show);
    routes.add(Audience.ADMINS, HandlerType.POST, USER, this::change);
    routes.add(Audience.ADMINS, HandlerType.DELETE, USER, this::remove, "force");
  }

  private void list(Call call) {
    call.reply(
        new UserList(
            directory.users().sorted(Comparator.comparing(User::name)).map(User::status).toList()));
  }

  private void show(Call call) {
    call.reply(directory.requireUser("name", call.pathPart("name")).status());
  }

  private void add(Call call) throws IOException {
    Mapping body = Document.read(call.body(MAX_BYTES), MAX_BYTES).allowOnly(KEYS, "name");
    Value name = body.require("name");
    User user = changed(User.named(nameIn(name)), body);
    if (user.name().equals("everyone")) {
      throw name.error("'everyone' is reserved: in a queue's access it stands for all users");
    } else if (user.name().equals(Users.ROOT) && !user.root()) {
      throw name.error(
          "this user's jobs would run as root; if that is meant, grant it with --root");
    }
    call.replyHeader("Location", USERS + "/" + user.name());
    call.reply(HttpStatus.CREATED, users.add(call.caller(), user).status());
  }

  private void change(Call call) throws IOException {
    Mapping body = Document.read(call.body(MAX_BYTES), MAX_BYTES).allowOnly(KEYS);
    call.reply(
        users.change(call.caller(), call.pathPart("name"), user -> changed(user, body)).status());
  }

  private void remove(Call call) {
    call.reply(users.remove(call, call.pathPart("name"), call.flag("force", false)).status());
  }

  private static User changed(User user, Mapping body) {
    return new User(
        user.name(),
        body.get("role").map(UserRoutes::roleIn).orElse(user.role()),
        body.get("groups").map(UserRoutes::groupsIn).orElse(user.groups()),
        body.get("root").map(Value::bool).orElse(user.root()),
        body.get("limits").map(limits -> limitsIn(limits, user.limits())).orElse(user.limits()));
  }

  private static String nameIn(Value value) {
    String name = value.text().strip();
    if (!NAME.matcher(name).matches()) {
      throw value.error(
          Texts.quote(name)
              + " is not allowed: a name is a letter or '_', and then up to 63 letters, digits,"
              + " '_', '.', '@' or '-'");
    }
    return name;
  }

  private static Role roleIn(Value value) {
    Role role = value.choice(Role.class);
    if (role == Role.AGENT) {
      throw value.error("an agent needs no user, only `allot token create --role agent`");
    }
    return role;
  }

  private static List<String> groupsIn(Value value) {
    if (value.list().size() > MAX_GROUPS) {
      throw value.error("has more than the limit of " + MAX_GROUPS + " groups");
    }
    return value.list().stream().map(UserRoutes::nameIn).distinct().sorted().toList();
  }

  private static Map<UserLimit, Integer> limitsIn(Value value, Map<UserLimit, Integer> before) {
    Map<UserLimit, Integer> limits = new TreeMap<>(before);
    value
        .mapping()
        .allowOnly(Stream.of(UserLimit.values()).map(Json::name).toList())
        .entries()
        .forEach(
            (name, most) -> {
              UserLimit limit = Value.of(name, name).choice(UserLimit.class);
              switch (most.text().strip().toLowerCase(Locale.ROOT)) {
                case "default" -> limits.remove(limit);
                case "unlimited" -> limits.put(limit, Limits.NONE);
                default ->
                    limits.put(
                        limit, most.integer(limit == UserLimit.RATE ? 1 : 0, Limits.NONE - 1));
              }
            });
    return limits;
  }
}
