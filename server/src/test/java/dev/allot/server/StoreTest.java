package dev.allot.server;

import static dev.allot.server.ServerFixture.eventually;
import static dev.allot.server.ServerFixture.newDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.format.InputException;
import dev.allot.api.wire.JobStatus;
import dev.allot.server.store.Copies;
import dev.allot.server.store.Database;
import dev.allot.server.store.Lease;
import dev.allot.server.store.Postgres;
import dev.allot.server.store.Schema;
import dev.allot.server.store.Select;
import dev.allot.server.store.Sqlite;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Tenure;
import dev.allot.server.store.Unavailable;
import dev.allot.server.store.Writer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What both databases must do alike, and copies from one to the other. */
class StoreTest {
  private static final URI SOMEWHERE = URI.create("http://127.0.0.1:1");
  private static final Copies COPIES = new Copies(Schema.CURRENT);

  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesKeepTheirOrderAndAnyText(boolean postgres) {
    String odd = "nul \0 half \ud83d whole \ud83d\ude00 escape \ufdd00041 ';?";
    try (Store store = open(database(postgres), Schema.CURRENT);
        Writer writer = store.openWriter(tenureOf(store))) {
      for (int row = 0; row < 300; row++) {
        writer.execute("INSERT INTO launches (job, body) VALUES (?, ?)", row, "first");
        writer.set("last", row);
        writer.execute("UPDATE launches SET body = ? WHERE job = ?", odd, row);
      }
      assertThat(writer.counter("last")).isEqualTo(299);
      assertThat(store.setting("last")).isEmpty();
      writer.commit();
      writer.set("last", "undone");
      writer.rollBack();

      assertThat(writer.counter("last")).isEqualTo(299);
      assertThat(new Select("body FROM launches").list(store, row -> row.text("body")))
          .hasSize(300)
          .containsOnly(odd);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMigrationBacksUpFirstAndIsAllOrNothing(boolean postgres) throws IOException {
    Database database = database(postgres);
    open(database, Schema.CURRENT).close();
    String change = "ALTER TABLE nodes ADD COLUMN rack TEXT";
    Schema broken = new Schema(List.of(Schema.Migration.of(change + "; DROP TABLE absent")));
    Schema next = new Schema(List.of(Schema.Migration.of(change)));

    assertThatThrownBy(() -> open(database, broken)).isInstanceOf(StoreFailure.class);
    try (Store store = open(database, next)) {
      assertThat(store.setting("format")).contains("2");
    }
    assertThatThrownBy(() -> open(database, Schema.CURRENT)).hasMessageContaining("newer Allot");
    try (Stream<Path> files = Files.list(home)) {
      Path backup =
          files.filter(file -> file.toString().endsWith(".backup")).findAny().orElseThrow();
      Sqlite restored = new Sqlite(home.resolve("restored"));
      COPIES.restore(backup, restored);
      try (Store store = open(restored, Schema.CURRENT)) {
        assertThat(store.setting("format")).contains("1");
      }
    }
  }

  @Test
  void aTakeoverEndsAnOpenTransactionAndFencesLaterOnes() {
    Postgres database = newDatabase();
    try (Store store = open(database, Schema.CURRENT);
        Lease lease = new Lease(database)) {
      Tenure old = lease.take(SOMEWHERE).orElseThrow();
      try (Writer frozen = store.openWriter(old);
          Writer idle = store.openWriter(old)) {
        frozen.set("by", "frozen");
        assertThat(frozen.setting("by")).contains("frozen");

        Tenure next =
            eventually()
                .ignoreExceptions()
                .until(() -> lease.take(SOMEWHERE), Optional::isPresent)
                .orElseThrow();
        assertThat(lease.take(SOMEWHERE)).isEmpty();
        try (Writer writer = store.openWriter(next)) {
          writer.set("by", "next");
          writer.commit();
        }

        assertThatThrownBy(frozen::commit).isInstanceOf(Unavailable.class);
        idle.set("by", "idle");
        assertThatThrownBy(idle::commit).hasMessageContaining("another server has taken the lead");
        assertThat(store.setting("by")).contains("next");
      }
    }
  }

  @Test
  void aStoreIsMovedBackedUpAndRestored() {
    ServerConfig first = ServerConfig.of(home.resolve("first"), 0);
    Postgres shared = newDatabase();
    Path backup = home.resolve("a backup?");
    JobStatus job;
    try (Server server = Server.start(first);
        Api api = new Api(server)) {
      job = api.job(api.submit("count: 2, gang: true"));
    }

    COPIES.move(DataDirectory.databaseIn(first.data()), shared);
    assertThatThrownBy(() -> Server.start(first)).hasMessageContaining("was moved to " + shared);
    try (Server server = Server.start(first.withStore(shared));
        Api api = new Api(server)) {
      assertThat(api.job("1")).isEqualTo(job);
      COPIES.backUp(shared, backup);
      assertThat(api.submit("")).isEqualTo("2");
    }
    assertThatThrownBy(() -> COPIES.backUp(shared, backup)).hasMessageContaining("exists");
    assertThatThrownBy(() -> COPIES.restore(backup, shared)).hasMessageContaining("not empty");

    COPIES.restore(backup, DataDirectory.databaseIn(home));
    try (Server server = Server.start(ServerConfig.of(home, 0));
        Api api = new Api(server)) {
      assertThat(api.jobIds("")).containsExactly("1");
      assertThat(api.job("1")).isEqualTo(job);
      assertThat(Long.parseLong(api.submit(""))).isGreaterThan(1_000_000);
      assertThat(server.store().setting("epoch").map(Long::parseLong).orElseThrow())
          .isGreaterThan(1_000_000);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://me:hunter2@db/allot",
        "jdbc:postgresql://db?password=hunter2",
        "jdbc:postgresql://db/allot;password=hunter2",
        "jdbc:postgresql://db/allot?user=me;password=hunter2",
        "jdbc:postgresql://db/allot?password=hunter2%"
      })
  void aMalformedUrlIsNotRepeated(String url) {
    assertThatThrownBy(() -> Postgres.at(url, null))
        .isInstanceOf(InputException.class)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aWrongPasswordIsNotRepeated() {
    Postgres wrong = Postgres.at(PrivatePostgres.get().newDatabase() + "-wrong", null);
    assertThatThrownBy(() -> Server.start(ServerConfig.of(home, 0).withStore(wrong)))
        .hasMessageContaining("password authentication failed")
        .hasMessageNotContaining(PrivatePostgres.PASSWORD);
  }

  private Database database(boolean postgres) {
    return postgres ? newDatabase() : DataDirectory.databaseIn(home);
  }

  private Store open(Database database, Schema schema) {
    return Store.open(database, schema, home);
  }

  private static Tenure tenureOf(Store store) {
    if (store.database() instanceof Postgres database) {
      try (Lease lease = new Lease(database)) {
        return lease.take(SOMEWHERE).orElseThrow();
      }
    }
    return Tenure.sole();
  }
}
