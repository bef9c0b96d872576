package dev.allot.api.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Times and amounts as JSON numbers in everyday units, exact and without exponents. */
final class PlainNumbers {
  private static final int THOUSANDTHS = 3;

  private PlainNumbers() {}

  static SimpleModule module() {
    SimpleModule module = new SimpleModule();
    add(
        module,
        Instant.class,
        (time, out) -> write(BigDecimal.valueOf(time.toEpochMilli(), THOUSANDTHS), out),
        in -> Instant.ofEpochMilli(read(in, THOUSANDTHS)));
    add(
        module,
        Duration.class,
        (span, out) -> write(BigDecimal.valueOf(span.toMillis(), THOUSANDTHS), out),
        in -> Duration.ofMillis(read(in, THOUSANDTHS)));
    add(
        module,
        Resources.class,
        (value, out) -> writeAmounts(value.amounts(), out),
        in -> new Resources(readAmounts(in)));
    add(
        module,
        Limit.class,
        (value, out) -> writeAmounts(value.amounts(), out),
        in -> new Limit(readAmounts(in)));
    add(module, ResourceSeconds.class, PlainNumbers::writeSeconds, PlainNumbers::readSeconds);
    return module;
  }

  private static void writeAmounts(Map<String, Long> amounts, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    for (Map.Entry<String, Long> amount : amounts.entrySet()) {
      out.writeFieldName(amount.getKey());
      write(BigDecimal.valueOf(amount.getValue(), scaleOf(amount.getKey())), out);
    }
    out.writeEndObject();
  }

  private static Map<String, Long> readAmounts(JsonParser in) throws IOException {
    Map<String, Long> amounts = new HashMap<>();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      in.nextToken();
      amounts.put(name, read(in, scaleOf(name)));
    }
    return amounts;
  }

  private static void writeSeconds(ResourceSeconds value, JsonGenerator out) throws IOException {
    out.writeStartObject();
    for (Map.Entry<String, Double> amount : value.amounts().entrySet()) {
      out.writeFieldName(amount.getKey());
      write(
          BigDecimal.valueOf(amount.getValue()).setScale(2 * THOUSANDTHS, RoundingMode.HALF_UP),
          out);
    }
    out.writeEndObject();
  }

  private static ResourceSeconds readSeconds(JsonParser in) throws IOException {
    Map<String, Double> amounts = new HashMap<>();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      in.nextToken();
      amounts.put(name, in.getDoubleValue());
    }
    return new ResourceSeconds(amounts);
  }

  private static int scaleOf(String resource) {
    return Units.isThousandths(resource) ? THOUSANDTHS : 0;
  }

  private static void write(BigDecimal number, JsonGenerator out) throws IOException {
    out.writeNumber(number.stripTrailingZeros().toPlainString());
  }

  private static long read(JsonParser in, int scale) throws IOException {
    return in.getDecimalValue().movePointRight(scale).longValue();
  }

  private interface Writing<T> {
    void write(T value, JsonGenerator out) throws IOException;
  }

  private interface Reading<T> {
    T read(JsonParser in) throws IOException;
  }

  private static <T> void add(
      SimpleModule module, Class<T> type, Writing<T> writing, Reading<T> reading) {
    module.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator out, SerializerProvider provider)
              throws IOException {
            writing.write(value, out);
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return reading.read(in);
          }
        });
  }
}
