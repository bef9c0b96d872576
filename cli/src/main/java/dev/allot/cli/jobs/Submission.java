package dev.allot.cli.jobs;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.format.JobFile;
import dev.allot.api.tls.Pin;
import dev.allot.api.wire.Forecast;
import dev.allot.api.wire.JobAccepted;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Terminal;
import java.util.function.Supplier;

/** A job that has been read and checked, and the server that it is for. */
record Submission(Client client, InputFile input, JobFile job) {
  /** Bad input is reported even when no server is running. */
  static Submission prepare(JobOptions options, boolean attached) {
    InputFile input = options.input();
    JobFile written = options.read(input);
    Supplier<Endpoint> endpoint = Connection.endpoint();
    String token = Pin.secretOf(endpoint.get().token());
    JobFile job = input.checked(() -> options.inheriting(written, token, attached));
    return new Submission(Connection.to(endpoint), input, job);
  }

  JobAccepted send() {
    JobAccepted accepted = input.checked(() -> client.submit(job));
    Terminal.warn(accepted.warnings());
    return accepted;
  }

  Forecast forecast() {
    return input.checked(() -> client.forecast(job));
  }
}
