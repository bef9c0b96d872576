package dev.allot.cli.serve;

import dev.allot.agent.Machine;
import dev.allot.api.format.Texts;
import dev.allot.api.tls.CertificateFiles;
import dev.allot.api.tls.Hosts;
import dev.allot.api.tls.Network;
import dev.allot.cli.terminal.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a server's port or an agent's listens, and with which certificate. */
final class NetworkOptions {
  private static final String HOST_NAME = "(\\*\\.)?[\\w.-]{1,253}";

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description =
          "An address of this machine, or 0.0.0.0 for all (default: 127.0.0.1). Off loopback, the"
              + " port has TLS.")
  private @Nullable String listen;

  @Option(
      names = "--tls-name",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "HOST",
      description = "Further names for the certificate that Allot makes, such as an alias.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Your own certificate and its issuers, in PEM (default: Allot makes one).")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its private key, in PEM (default: in the same file).")
  private @Nullable Path key;

  boolean isAnyGiven() {
    return listen != null || !names.isEmpty() || certificate != null || key != null;
  }

  Network network(@Nullable URI advertise) {
    Network network = new Network(address(), advertise, names(), files());
    if (advertise != null && network.usesTls() && !Hosts.usesTls(advertise)) {
      throw Failure.badInput("--advertise: this port has TLS, so its URL begins with https://");
    }
    return network;
  }

  private InetAddress address() {
    if (listen == null) {
      return Network.LOOPBACK.listen();
    } else if (listen.matches("(\\[.*]|[^:]*):\\d+|.*/.*")) {
      throw Failure.badInput("--listen takes an address alone; the port goes in --port");
    }
    String refusal = "--listen: " + Texts.quote(listen) + " is not an address of this machine";
    try {
      InetAddress address = InetAddress.getByName(listen.strip());
      if (address.isAnyLocalAddress()
          || address.isLoopbackAddress()
          || NetworkInterface.getByInetAddress(address) != null) {
        return address;
      }
      throw Failure.badInput(refusal);
    } catch (IOException e) {
      throw Failure.badInput(refusal);
    }
  }

  private List<String> names() {
    List<String> all = new ArrayList<>();
    for (String name : names) {
      if (!name.strip().matches(HOST_NAME) && Hosts.literal(name.strip()).isEmpty()) {
        throw Failure.badInput("--tls-name: " + Texts.quote(name) + " is no host name or address");
      }
      all.add(name.strip());
    }
    String own = Machine.name();
    if (own.matches(HOST_NAME)) {
      all.add(own);
    }
    return all;
  }

  private @Nullable CertificateFiles files() {
    if (certificate == null) {
      if (key != null) {
        throw Failure.badInput("--tls-key needs --tls-cert");
      }
      return null;
    }
    CertificateFiles files = new CertificateFiles(certificate, key == null ? certificate : key);
    try {
      // Found now, a mistake is bad input, and nothing has been started.
      files.load();
    } catch (IOException e) {
      throw Failure.badInput(Failure.describe(e));
    }
    return files;
  }
}
