package dev.allot.agent.storage.csi;

import dev.allot.api.format.Texts;
import dev.allot.core.Millis;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** gRPC calls to a plugin's socket. One whose outcome is open is repeated until it has one. */
final class Connection implements AutoCloseable {
  /** The plugin's last word on a call. */
  static final class Refusal extends IOException {
    private final Status.Code code;

    Refusal(String call, Status status) {
      super(describe(call, status));
      code = status.getCode();
    }

    boolean isNotFound() {
      return code == Status.Code.NOT_FOUND;
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final long CALL_MILLIS = 2 * Millis.MINUTE;
  private static final long FIRST_RETRY_MILLIS = 20;
  private static final long LONGEST_RETRY_MILLIS = 10 * Millis.SECOND;
  private static final int TRIES_BEFORE_WARNING = 14;
  private static final Set<Status.Code> OPEN =
      EnumSet.of(
          Status.Code.UNAVAILABLE,
          Status.Code.DEADLINE_EXCEEDED,
          Status.Code.ABORTED,
          Status.Code.CANCELLED);

  private final Path socket;
  private final EventLoopGroup threads =
      new MultiThreadIoEventLoopGroup(
          1, Thread.ofPlatform().name("csi").daemon().factory(), EpollIoHandler.newFactory());
  private final ManagedChannel channel;

  Connection(Path socket) {
    this.socket = socket;
    channel =
        NettyChannelBuilder.forAddress(new DomainSocketAddress(socket.toString()))
            .channelType(EpollDomainSocketChannel.class, DomainSocketAddress.class)
            .eventLoopGroup(threads)
            // On by default, and Netty warns at each connection that a Unix socket has none.
            .withOption(ChannelOption.SO_KEEPALIVE, null)
            .usePlaintext()
            .overrideAuthority("localhost")
            .build();
  }

  /** {@code alsoFinal} are codes that this call is not repeated for. */
  Message call(String method, Message request, Status.Code... alsoFinal) throws IOException {
    long bound = FIRST_RETRY_MILLIS;
    for (int tries = 1; ; tries++) {
      try {
        CallOptions options =
            CallOptions.DEFAULT.withDeadlineAfter(CALL_MILLIS, TimeUnit.MILLISECONDS);
        return ClientCalls.blockingUnaryCall(channel, Message.method(method), options, request);
      } catch (StatusRuntimeException e) {
        // A status with a cause comes from a broken connection, not from the plugin.
        Status.Code code = e.getStatus().getCode();
        if ((!OPEN.contains(code) && e.getCause() == null) || List.of(alsoFinal).contains(code)) {
          throw new Refusal(method, e.getStatus());
        } else if (tries == TRIES_BEFORE_WARNING) {
          LOG.warn("{} at {}; trying again", describe(method, e.getStatus()), socket);
        }
      }
      try {
        Thread.sleep(ThreadLocalRandom.current().nextLong(bound / 2, bound));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the agent is stopping");
      }
      bound = Math.min(bound * 3 / 2, LONGEST_RETRY_MILLIS);
      channel.resetConnectBackoff();
    }
  }

  @Override
  public void close() {
    channel.shutdownNow();
    var _ = threads.shutdownGracefully();
  }

  private static String describe(String method, Status status) {
    return "the plugin answered %s with %s: %s"
        .formatted(
            method.substring(method.indexOf('/') + 1),
            status.getCode(),
            Texts.printable(Objects.requireNonNullElse(status.getDescription(), "no reason")));
  }
}
