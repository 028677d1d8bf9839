package dev.beamlab.launcher;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** The ports of a cluster that a test has started, as Linux lists them. */
final class ClusterPorts {
  private static final String LISTENING = "0A";

  private ClusterPorts() {}

  /** All that the descendants of this process listen on. */
  static Set<Integer> of(Process cluster) throws IOException {
    Set<String> open = new HashSet<>();
    for (ProcessHandle member : cluster.descendants().toList()) {
      try (Stream<Path> files = Files.list(Path.of("/proc/" + member.pid() + "/fd"))) {
        for (Path file : files.toList()) {
          try {
            open.add(Files.readSymbolicLink(file).toString());
          } catch (NoSuchFileException closed) {
            // It was a connection, or a file.
          }
        }
      }
    }
    Set<Integer> ports = new TreeSet<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] columns = line.strip().split(" +", -1);
        if (columns[3].equals(LISTENING) && open.contains("socket:[" + columns[9] + "]")) {
          ports.add(Integer.parseInt(columns[1].replaceFirst(".*:", ""), 16));
        }
      }
    }
    return ports;
  }

  /** Connects as a client that accepts the server, and waits for its first byte. */
  static void connectWithNoCertificate(int port) throws IOException, GeneralSecurityException {
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, new TrustManager[] {new AnyServer()}, null);
    try (Socket socket =
        tls.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(30_000);
      socket.getInputStream().read();
    }
  }

  private static final class AnyServer implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String kind) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String kind) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
