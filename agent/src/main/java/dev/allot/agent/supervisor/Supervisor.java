package dev.allot.agent.supervisor;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.allot.agent.linux.DirectoryWatcher;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The supervisor's main loop. It is started in the data directory, and prints one line: {@link
 * #READY}, {@link #BUSY} or why it cannot run. It exits when it has neither tasks nor an agent.
 */
public final class Supervisor {
  public static final String READY = "ready";

  /** Another supervisor holds the directory; it may be starting, running or about to exit. */
  public static final String BUSY = "busy";

  /** A property that is true while an ahead-of-time cache is being recorded. */
  public static final String RECORDING = "allot.supervisor.recording";

  private static final long FIRST_AGENT_MILLIS = 10_000;
  private static final long RETRY_MILLIS = 500;

  private final DataDirectory data;
  private final EventLoop loop = new EventLoop();
  private final AgentSocket socket;
  private final Attempts attempts;
  private boolean expectsAgent = true;
  private boolean wiped;
  private boolean diskRefuses;
  private boolean retryIsDue;

  private Supervisor(DataDirectory data) throws IOException {
    this.data = data;

    String[] strangeLogs = Files.exists(data.journal()) ? null : data.logs().toFile().list();
    if (strangeLogs != null && strangeLogs.length > 0) {
      throw new IOException(
          data.journal() + " is missing; restore it, or remove the whole directory to start anew");
    }
    Journal journal = new Journal(data.journal());
    DirectoryWatcher files = new DirectoryWatcher(loop);
    socket = new AgentSocket(loop, this::handle);
    attempts = new Attempts(data, journal, loop, files, socket::send);
    files.watch(data.root(), DirectoryWatcher.DELETED, _ -> killAllIfWiped());
    loop.after(FIRST_AGENT_MILLIS, () -> expectsAgent = false);
  }

  public static void main(String[] args) {
    DataDirectory data = new DataDirectory(Path.of("").toAbsolutePath());
    try (FileChannel lock = FileChannel.open(data.lock(), CREATE, WRITE)) {
      if (lock.tryLock() == null) {
        System.out.println(BUSY);
        return;
      }
      Libc.SETSID.call();
      Supervisor supervisor = new Supervisor(data);
      System.out.println(READY);
      supervisor.run();
      if (Boolean.getBoolean(RECORDING)) {
        System.exit(0);
      }
      // An orderly JVM exit would wait 300 ms for the thread that is blocked in waitid.
      Libc._EXIT.call(0);
    } catch (IOException | UnsatisfiedLinkError e) {
      System.out.println(e.getMessage());
      System.err.println(e);
    }
  }

  private void run() throws IOException {
    while (true) {
      loop.turn();
      if (!wiped) {
        commit();
      }
      expectsAgent &= !socket.hasAgent() && !socket.hungUp();
      boolean needed = !wiped && (expectsAgent || socket.hasAgent() || diskRefuses);
      if (!needed && !attempts.hasProcesses()) {
        return;
      }
      socket.flush();
    }
  }

  private void handle(Request request) {
    attempts.handle(request);
  }

  private void commit() {
    try {
      attempts.commit();
      diskRefuses = false;
    } catch (IOException e) {
      if (!diskRefuses) {
        String why = "cannot write to " + data.root() + ": " + e.getMessage();
        socket.send(new Report.Warning(why + "; new tasks wait until that is mended"));
      }
      diskRefuses = true;
      if (!retryIsDue) {
        retryIsDue = true;
        loop.after(RETRY_MILLIS, () -> retryIsDue = false);
      }
    }
  }

  /** Nobody could find or stop the tasks of a deleted directory. */
  private void killAllIfWiped() {
    if (!wiped && !Files.exists(data.journal())) {
      wiped = true;
      attempts.killAll();
    }
  }
}
