package dev.allot.server.tls;

import dev.allot.api.tls.Authority;
import dev.allot.api.tls.Credentials;
import dev.allot.api.tls.Pin;
import dev.allot.server.ServerConfig;
import dev.allot.server.StartException;
import java.io.IOException;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** TLS for a server's port, under the root that all servers of a store share. */
public final class ServerTls implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);
  private static final String ROOT_SETTING = "tls.root";

  /** Settings on which all servers of a store agree. */
  public interface Shared {
    /** The setting, which becomes {@code first} if it has no value yet. */
    String settle(String name, Supplier<String> first);
  }

  private final Credentials credentials;

  public ServerTls(ServerConfig config, Shared settings) {
    try {
      Authority authority =
          new Authority(
              "the store's setting " + ROOT_SETTING,
              settings.settle(ROOT_SETTING, Authority::generate));
      settings.settle(Pin.SETTING, () -> Pin.of(authority.root()));
      credentials = new Credentials(config.network(), authority, config.data(), LOG::warn);
    } catch (IOException e) {
      throw new StartException("cannot set up TLS: " + e.getMessage(), e);
    }
  }

  /** HTTP over TLS. */
  public ConnectionFactory[] protocols(HttpConfiguration http) {
    SslContextFactory.Server contexts = new SslContextFactory.Server();
    contexts.setSslContext(credentials.context());
    SecureRequestCustomizer secure = new SecureRequestCustomizer();
    // A client with a pin may reach the server under any name.
    secure.setSniHostCheck(false);
    http.addCustomizer(secure);
    SslConnectionFactory tls = new SslConnectionFactory(contexts, HttpVersion.HTTP_1_1.asString());
    return new ConnectionFactory[] {new TlsOnly(tls), new HttpConnectionFactory(http)};
  }

  @Override
  public void close() {
    credentials.close();
  }
}
