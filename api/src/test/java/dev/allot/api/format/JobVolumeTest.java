package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.wire.Json;
import dev.allot.core.storage.VolumeUse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobVolumeTest {
  @Test
  void aFileAnOptionAndTheWrittenFormAgree() {
    JobFile job = read("{name: 'p-{task}', path: ./a//b/, size: 1Gi, block: true, profile: fast}");
    Value option =
        JobVolume.fromOptions("--volume", List.of("p-{task}:a/b,size=1Gi,block=true,profile=fast"));

    assertThat(job.volumes())
        .containsExactly(new JobVolume("p-{task}", "a/b", 1 << 30, true, "fast"))
        .isEqualTo(JobVolume.readAll(option, 1));
    assertThat(job.spec().volumes()).containsExactly(new VolumeUse("p-{task}", 1 << 30));
    assertThat(JobFile.read(JobFile.document(Json.bytes(job.toTree())), "")).isEqualTo(job);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {name: a, path: /etc}                    | not inside the task's directory
          {name: a, path: x/../../y}               | not inside the task's directory
          {name: a, path: .}                       | not inside the task's directory
          {name: a}                                | volumes[0].path: is required
          {name: 'a-{job}', path: x}               | is not allowed
          {name: a, path: x, size: 4Ki}            | must be at least 1Mi
          {name: a, path: x, block: true}          | needs a size
          {name: a, path: x}, {name: a, path: y}   | named twice
          {name: a, path: x/y}, {name: b, path: x} | overlaps
          """)
  void badEntriesAreRefused(String entries, String error) {
    assertThatThrownBy(() -> read(entries)).hasMessageContaining(error);
  }

  private static JobFile read(String entries) {
    String job = "command: [a]\nvolumes: [" + entries + "]";
    return JobFile.read(JobFile.document(job.getBytes(UTF_8)), "");
  }
}
