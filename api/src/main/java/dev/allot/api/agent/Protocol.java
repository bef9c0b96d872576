package dev.allot.api.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Queue;

/** The constants of the agent protocol, and its encoding. */
public final class Protocol {
  public static final String PATH = "/api/v1/agent";
  public static final int VERSION = 1;
  public static final long HEARTBEAT_MILLIS = 5000;
  public static final int MISSED_HEARTBEATS = 3;
  public static final int MAX_LOG_CHUNK_BYTES = 256 << 10;
  public static final long LOG_WAIT_MILLIS = 10_000;

  /** The longest WebSocket message that either side must accept. */
  public static final int MAX_BATCH_BYTES = 16 << 20;

  private static final int FULL_BATCH_CHARS = 256 << 10;

  // Unknown fields pass, so that a peer of another version gets as far as being told so.
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private Protocol() {}

  /** Takes as many messages off the queue as make one WebSocket message, and encodes them. */
  public static String takeBatch(Queue<?> messages) {
    StringBuilder batch = new StringBuilder("[");
    Object message;
    while (batch.length() < FULL_BATCH_CHARS && (message = messages.poll()) != null) {
      try {
        batch.append(batch.length() == 1 ? "" : ",").append(JSON.writeValueAsString(message));
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }
    return batch.append(']').toString();
  }

  /** Decodes a batch from an agent, or throws {@link IllegalArgumentException}. */
  public static List<ToServer> readToServer(String batch) {
    return read(batch, ToServer[].class);
  }

  /** Decodes a batch from the server, or throws {@link IllegalArgumentException}. */
  public static List<ToAgent> readToAgent(String batch) {
    return read(batch, ToAgent[].class);
  }

  private static <T> List<T> read(String batch, Class<T[]> type) {
    try {
      return List.of(JSON.readValue(batch, type));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("malformed message: " + e.getOriginalMessage(), e);
    }
  }
}
