package dev.allot.bench.live;

import static dev.allot.bench.Checks.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.client.Endpoint;
import dev.allot.api.wire.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.Base64;

/**
 * One kept-alive HTTP connection, for one thread. Load is made on the cores that are measured, so
 * this does the least that will do: one write for a request, and no pool or second thread.
 */
public final class Connection implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 120_000;

  private final Socket socket;
  private final DataInputStream in;
  private final String headers;

  public Connection(Endpoint server) {
    headers =
        "Host: %s\r\nAuthorization: Bearer %s\r\n"
            .formatted(server.url().getAuthority(), server.token());
    try {
      socket = new Socket(server.url().getHost(), server.url().getPort());
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(PATIENCE_MILLIS);
      in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 2048));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String get(String path) {
    return call("GET", path, "");
  }

  /** Returns the body of the reply, and throws unless its status is a success. */
  public String call(String method, String path, String body) {
    try {
      int length = body.getBytes(UTF_8).length;
      String status =
          send(
              method + " " + path,
              "Content-Type: application/json\r\nContent-Length: " + length + "\r\n",
              body);
      String reply = readBody();
      if (!status.startsWith("HTTP/1.1 2")) {
        throw new IllegalStateException(method + " " + path + ": " + status + ": " + reply);
      }
      return reply;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes a job file, and returns the job's id. */
  public String submit(String job) {
    try {
      return Json.MAPPER.readTree(call("POST", "/api/v1/jobs", job)).required("id").asText();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Turns this into a WebSocket. */
  public Frames upgrade(String path) throws IOException {
    String key = Base64.getEncoder().encodeToString(new byte[16]);
    String status =
        send(
            "GET " + path,
            "Connection: Upgrade\r\n"
                + "Upgrade: websocket\r\n"
                + "Sec-WebSocket-Version: 13\r\n"
                + "Sec-WebSocket-Key: "
                + key
                + "\r\n",
            "");
    check(status.startsWith("HTTP/1.1 101"), "no WebSocket: " + status);
    readLength();
    return new Frames(in, socket.getOutputStream());
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the reply's status line. */
  private String send(String request, String moreHeaders, String body) throws IOException {
    socket
        .getOutputStream()
        .write((request + " HTTP/1.1\r\n" + headers + moreHeaders + "\r\n" + body).getBytes(UTF_8));
    return readLine();
  }

  private String readBody() throws IOException {
    int length = readLength();
    if (length >= 0) {
      return new String(in.readNBytes(length), UTF_8);
    }
    ByteArrayOutputStream chunks = new ByteArrayOutputStream();
    do {
      length = Integer.parseInt(readLine(), 16);
      chunks.write(in.readNBytes(length));
      readLine();
    } while (length > 0);
    return chunks.toString(UTF_8);
  }

  /** Reads all headers. Returns -1 if none gives a length. */
  private int readLength() throws IOException {
    String name = "Content-Length:";
    int length = -1;
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      if (line.regionMatches(true, 0, name, 0, name.length())) {
        length = Integer.parseInt(line.substring(name.length()).strip());
      }
    }
    return length;
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
