package dev.allot.cli.storage;

import static dev.allot.core.text.Words.count;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.wire.PoolList;
import dev.allot.api.wire.VolumePage;
import dev.allot.api.wire.VolumeStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Listing;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot volume}. */
@Command(
    name = "volume",
    description = "Create, list and destroy volumes, whose data outlives tasks.",
    subcommands = {
      VolumeCommand.Create.class,
      VolumeCommand.ListVolumes.class,
      VolumeCommand.Destroy.class,
      VolumeCommand.Pools.class
    })
public final class VolumeCommand {
  @Command(
      name = "create",
      description = "Create a volume, and wait until it is ready.",
      footer = {"", "Example:", "  allot volume create checkpoints --size 1Gi --queue research"})
  static final class Create implements Runnable {
    @Parameters(paramLabel = "NAME", description = "Unique in the cluster.")
    private String name = "";

    @Option(
        names = "--size",
        required = true,
        paramLabel = "SIZE",
        description = "Such as 512Mi or 8Gi.")
    private String size = "";

    @Option(
        names = {"-q", "--queue"},
        paramLabel = "QUEUE",
        description = "The one queue whose jobs may use it (default: default).")
    private @Nullable String queue;

    @Option(names = "--block", description = "A raw device instead of a filesystem.")
    private boolean block;

    @Option(
        names = "--profile",
        paramLabel = "PROFILE",
        description = "The kind of storage, as 'allot volume pools' shows it.")
    private @Nullable String profile;

    @Option(
        names = "--node",
        paramLabel = "NODE",
        description = "Default: the one with the most room.")
    private @Nullable String node;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Mixin private final Completion completion = new Completion();

    @Override
    public void run() {
      Mapping fields = Mapping.empty().with("name", Value.of("NAME", name));
      fields = with(with(with(fields, "size", size), "queue", queue), "block", "" + block);
      InputFile input = new InputFile("", with(with(fields, "profile", profile), "node", node));
      VolumeFile wanted = input.checked(() -> VolumeFile.read(input.content()));
      completion.begin();
      Client client = Connection.open();
      Terminal.show(
          json,
          input.checked(() -> completion.create(client, wanted)),
          ready ->
              List.of(
                  "volume %s is ready: %s on %s"
                      .formatted(ready.name(), bytes(ready.size()), ready.node())));
    }

    private static Mapping with(Mapping fields, String key, @Nullable String option) {
      return option == null ? fields : fields.with(key, Value.of("--" + key, option));
    }
  }

  @Command(name = "list", description = "List volumes.")
  static final class ListVolumes implements Runnable {
    @Option(
        names = {"-q", "--queue"},
        paramLabel = "QUEUE",
        description = "Only in or below this queue.")
    private @Nullable String queue;

    @Option(names = "--node", paramLabel = "NODE", description = "Only on this node.")
    private @Nullable String node;

    @Mixin private final Listing listing = new Listing();

    @Override
    public void run() {
      Client client = Connection.open();
      listing.print(
          Query.NONE.with("queue", queue).with("node", node),
          query -> {
            VolumePage page = client.volumes(query);
            return new Listing.Page<>(page.volumes(), page.next());
          },
          ListVolumes::table);
    }

    private static Table table(List<VolumeStatus> volumes) {
      Table table =
          new Table("VOLUME", "QUEUE", "SIZE", "KIND", "PROFILE", "NODE", "STATE", "JOBS", "NOTE");
      for (VolumeStatus volume : volumes) {
        table.row(
            volume.name(),
            volume.queue(),
            bytes(volume.size()),
            volume.block() ? "block" : "filesystem",
            volume.profile(),
            volume.node(),
            volume.state(),
            volume.jobs().isEmpty() ? null : count(volume.jobs().size(), "job"),
            volume.note());
      }
      return table;
    }
  }

  @Command(
      name = "destroy",
      description = "Delete a volume with all its data, and wait until it is gone.")
  static final class Destroy implements Runnable {
    @Parameters(paramLabel = "NAME", description = "No unfinished job may name it.")
    private String name = "";

    @Option(
        names = "--force",
        description = "If its node is gone, forget the volume and leave its data there.")
    private boolean force;

    @Mixin private final Completion completion = new Completion();

    @Override
    public void run() {
      VolumeFile.name(name, Value.of("NAME", name));
      completion.begin();
      completion.destroy(Connection.open(), name, force);
      Terminal.print("volume " + name + " is gone");
    }
  }

  @Command(name = "pools", description = "List the room that nodes have for volumes.")
  static final class Pools implements Runnable {
    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      Terminal.show(json, Connection.open().pools().pools(), Pools::table);
    }

    private static List<String> table(List<PoolList.Pool> pools) {
      Table table = new Table("NODE", "PROVIDER", "PROFILE", "FREE", "FILESYSTEMS", "BLOCKS");
      for (PoolList.Pool pool : pools) {
        table.row(
            pool.node(),
            pool.provider(),
            pool.profile(),
            bytes(pool.free()),
            pool.filesystems() ? "yes" : "no",
            pool.blocks() ? "yes" : "no");
      }
      return table.lines();
    }
  }

  private static String bytes(long bytes) {
    return Units.format(Resources.DISK, bytes);
  }
}
