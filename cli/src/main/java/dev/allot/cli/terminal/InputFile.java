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
    boolean piped = path.toString().equals("-");
    String name = piped ? "standard input" : path.toString();
    if (!piped && Files.isDirectory(path)) {
      throw Failure.badInput(name + " is a directory");
    }
    try (InputStream in = piped ? System.in : Files.newInputStream(path)) {
      return new InputFile(name, Document.read(in.readNBytes(maxBytes + 1), maxBytes));
    } catch (IOException e) {
      throw Failure.badInput(Failure.describe(e));
    } catch (InputException e) {
      throw Failure.badInput(name + ": " + e.getMessage());
    }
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
