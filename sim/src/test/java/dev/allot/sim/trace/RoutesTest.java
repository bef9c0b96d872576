package dev.allot.sim.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.format.QueueFile;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RoutesTest {
  private static final List<Map<Attribute, String>> OWNERS =
      List.of(
          Map.of(Attribute.ACCOUNT, "bio lab", Attribute.QOS, "über"),
          Map.of(Attribute.ACCOUNT, "ml"),
          Map.of(Attribute.ACCOUNT, "root"));

  @Test
  void withNoFileThereIsOneQueueOrOneForEachValue() {
    assertThat(leaves(Routes.USUAL, null)).containsOnly("default");
    assertThat(leaves(new Routes(List.of(Attribute.ACCOUNT, Attribute.QOS), Map.of()), null))
        .containsExactly("bio_lab/ufcber", "ml/unknown", "root_/unknown");
  }

  @Test
  void aJobGoesWhereItIsMappedOrToItsNamesakeOrToTheDefault() {
    assertThat(
            leaves(
                new Routes(List.of(), Map.of("bio_lab", "wet")),
                "{wet: {}, cs/ml: {}, default: {}}"))
        .containsExactly("wet", "cs/ml", "default");
  }

  @Test
  void nothingIsGuessed() {
    assertThatThrownBy(() -> leaves(Routes.USUAL, "{ml: {}, other: {}}"))
        .hasMessageStartingWith("no leaf queue is named for the account 'bio_lab', 'root_';");
    assertThatThrownBy(() -> leaves(Routes.USUAL, "{a/ml: {}, b/ml: {}, default: {}}"))
        .hasMessage("'ml' could be any of 'a/ml', 'b/ml'; choose with --map ml=QUEUE");
    assertThatThrownBy(() -> leaves(new Routes(List.of(), Map.of("ml", "cs")), "{cs/ml: {}}"))
        .hasMessageStartingWith("--map: there is no leaf queue 'cs'");
    assertThatThrownBy(() -> leaves(new Routes(List.of(Attribute.GROUP), Map.of()), null))
        .hasMessage("--queue-by: no job in this history has a group");
  }

  private static List<String> leaves(Routes routes, @Nullable String queues) {
    Routes.Tree tree =
        routes.resolve(
            Set.copyOf(OWNERS),
            Attribute.ACCOUNT,
            queues == null
                ? null
                : QueueFile.read(QueueFile.document(("queues: " + queues).getBytes(UTF_8))));
    return OWNERS.stream().map(tree.leaves()::get).toList();
  }
}
