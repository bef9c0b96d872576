package dev.allot.cli.terminal;

import dev.allot.api.client.ApiException;
import dev.allot.api.format.Document;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Mapping;
import dev.allot.api.wire.Problem;
import dev.allot.core.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** What a user wrote, so that errors found anywhere can point at its name and line. */
public record InputFile(String name, Mapping content) {
  /** The path {@code -} is standard input. */
  public static InputFile read(Path path, int maxBytes) {
    try {
      return new InputFile(nameOf(path), Document.read(bytes(path, maxBytes), maxBytes));
    } catch (InputException e) {
      throw Failure.badInput(nameOf(path) + ": " + e.getMessage());
    }
  }

  /** Stops one byte past {@code maxBytes}, which shows the reader that there are too many. */
  public static byte[] bytes(Path path, int maxBytes) {
    if (!isPiped(path) && Files.isDirectory(path)) {
      throw Failure.badInput(path + " is a directory");
    }
    try (InputStream in = isPiped(path) ? System.in : Files.newInputStream(path)) {
      return in.readNBytes(maxBytes + 1);
    } catch (IOException e) {
      throw Failure.badInput(Failure.describe(e));
    }
  }

  public static String nameOf(Path path) {
    return isPiped(path) ? "standard input" : path.toString();
  }

  private static boolean isPiped(Path path) {
    return path.toString().equals("-");
  }

  /** Does something with the content, and turns its refusal into a {@link Failure}. */
  public <T> T checked(Supplier<T> use) {
    try {
      return use.get();
    } catch (InputException e) {
      throw Failure.badInput(describe(e));
    } catch (Refusal e) {
      throw Failure.badInput(describe(content.locate(e)));
    } catch (ApiException e) {
      Problem problem = e.problem();
      if (problem.field() == null) {
        throw e;
      }
      throw Failure.of(problem, describe(content.locate(problem.field(), problem.detail())));
    }
  }

  private String describe(InputException error) {
    return (error.line() > 0 ? name + ": " : "") + error.getMessage();
  }
}
