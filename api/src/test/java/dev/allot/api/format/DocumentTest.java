package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a: é😀",
        "\ufeffa: é😀\r\n",
        "---\n# note\na: é😀\n---\n",
        "{a: é😀}",
        "{\n\t\"a\":\t\"\\u00e9\\ud83d\\ude00\"\n}",
        "\ufeff{\"a\": \"é😀\"}"
      })
  void readsFilesAsPeopleSaveThem(String text) {
    assertThat(read(text).require("a").text()).isEqualTo("é😀");
  }

  @Test
  void readsUtf16AndRefusesLatin1() {
    assertThat(Document.read("a: é".getBytes(UTF_16), 100).require("a").text()).isEqualTo("é");
    assertThatThrownBy(() -> Document.read("a: é\n".getBytes(ISO_8859_1), 100))
        .hasMessageContaining("save the file as UTF-8");
  }

  @Test
  void scalarsKeepTheirText() {
    assertThat(read("a: [010, no, 1.10, 1e3, null, ~]").require("a").list())
        .map(Value::text)
        .containsExactly("010", "no", "1.10", "1e3", "null", "~");
    assertThat(read("{\"a\": [1.10, 1e3, false]}").require("a").list())
        .map(Value::text)
        .containsExactly("1.10", "1e3", "false");
  }

  @Test
  void ownKeysWinOverMergedOnes() {
    Mapping merged = read("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}").require("b").mapping();
    assertThat(merged.require("x").text()).isEqualTo("1");
    assertThat(merged.require("y").text()).isEqualTo("3");
  }

  @Test
  void refusesWhatWouldLoseAValue() {
    assertRefused("a: 1\nb: 2\na: 3", "line 3: a: appears twice; it is also on line 1");
    assertRefused("{\"a\": 1,\n\"a\": 2}", "line 2: a: appears twice");
    assertRefused("a: 1\n---\na: 2", "line 3: a second document");
    assertRefused("{\"a\": 1}\n{\"a\": 2}", "line 2: not valid");
    assertRefused("a: [test, ! , -f]", "a[1]: YAML tags are not supported");
    assertRefused("a: *b", "names no anchor");
    assertRefused("# nothing\n", "empty");
    assertRefused("[1]", "expected keys with values");
  }

  @Test
  void syntaxErrorsHaveTheirLine() {
    assertRefused("a: 1\nb: [1, 2\nc: 3", "line 3: not valid YAML or JSON");
    assertRefused("a:\u00a01\nb: 2", "line 1 has a no-break space");
    assertRefused("{\n// note\n\"a\": 1}", "comments start with '#'");
    assertRefused("a:\n\tb: 1", "line 2: not valid YAML or JSON");
    assertRefused("{\n\t\"a\": 1,\n\t\"b\": \"x\"\n\t\"c\": 3\n}", "line 4: not valid");
  }

  @Test
  void refusesInputPastItsLimits() {
    assertRefused("a: " + "x".repeat(1 << 20), "larger than the limit of 1Mi");
    assertRefused("a: " + "[".repeat(100_000), "nested more than 32");
    assertRefused("{\"a\": " + "[".repeat(100_000), "nested more than 32");
    StringBuilder bomb = new StringBuilder("k0: &k0 [x]\n");
    for (int level = 1; level < 30; level++) {
      bomb.append("k%1$d: &k%1$d [*k%2$d, *k%2$d, *k%2$d]\n".formatted(level, level - 1));
    }
    assertRefused(bomb.toString(), "aliases expand to more than");
  }

  @Test
  void errorsCannotSteerATerminal() {
    assertThatThrownBy(() -> read("\"\\e[2J\": \"\\e[1m\"").require("\u001b[2J").bool())
        .hasMessage("line 1: \\u001b[2J: expected true or false but found '\\u001b[1m'");
  }

  private static Mapping read(String text) {
    return Document.read(text.getBytes(UTF_8), 1 << 20);
  }

  private static void assertRefused(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
