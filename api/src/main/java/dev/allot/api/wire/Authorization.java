package dev.allot.api.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.tls.Pin;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads an {@code Authorization} header. */
public final class Authorization {
  private Authorization() {}

  /** The token's secret, as Bearer or as Basic's password. */
  public static Optional<String> tokenIn(@Nullable String header) {
    if (header == null) {
      return Optional.empty();
    }
    int space = header.indexOf(' ');
    String credentials = header.substring(space + 1).strip();
    return switch (header.substring(0, space + 1).toLowerCase(Locale.ROOT)) {
      case "bearer " -> Optional.of(Pin.secretOf(credentials));
      case "basic " -> passwordIn(credentials).map(Pin::secretOf);
      default -> Optional.empty();
    };
  }

  private static Optional<String> passwordIn(String base64) {
    try {
      String pair = new String(Base64.getDecoder().decode(base64), UTF_8);
      return Optional.of(pair.substring(pair.indexOf(':') + 1).strip());
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}
