package dev.beamlab.kernel.jupyter;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.zeromq.ZMQ;

/**
 * Jupyter's {@code ipc} transport, which is ZeroMQ on Unix sockets. JeroMQ has none, but the bytes
 * are the same as on TCP, so each connection is passed on to a loopback port that takes no other.
 */
final class UnixRelay {
  static final String TRANSPORT = "ipc";

  private static final String LOOPBACK = "127.0.0.1";
  private static final int BUFFER_BYTES = 1 << 16;

  /** Where the connections that it has made, and the socket has yet to accept, come from. */
  private final Set<SocketAddress> expected = ConcurrentHashMap.newKeySet();

  private final InetSocketAddress inner;

  private UnixRelay(ZMQ.Socket socket) throws IOException {
    socket.setEventHook(event -> admit(event.getValue()), ZMQ.EVENT_ACCEPTED);
    socket.bind("tcp://" + LOOPBACK + ":*");
    inner =
        new InetSocketAddress(
            InetAddress.getAllByName(LOOPBACK)[0], URI.create(socket.getLastEndpoint()).getPort());
  }

  /** Has a socket serve whoever may connect to this file, for as long as the JVM lives. */
  static void bind(ZMQ.Socket socket, Path file) {
    try {
      // A kernel that is restarted gets the same names.
      Files.deleteIfExists(file);
      ServerSocketChannel server =
          ServerSocketChannel.open(StandardProtocolFamily.UNIX)
              .bind(UnixDomainSocketAddress.of(file));
      file.toFile().deleteOnExit();
      UnixRelay relay = new UnixRelay(socket);
      Kernel.repeating("ipc", () -> relay.passOnNext(server)).start();
    } catch (IOException e) {
      throw new UncheckedIOException(file + ": " + e.getMessage(), e);
    }
  }

  /** A front end that uses these files may set no key, so the port must not be a way round them. */
  private void admit(SocketChannel accepted) {
    try {
      if (!expected.remove(accepted.getRemoteAddress())) {
        accepted.shutdownInput().shutdownOutput();
      }
    } catch (IOException gone) {
      // It has hung up already.
    }
  }

  private void passOnNext(ServerSocketChannel server) {
    try {
      SocketChannel outside = server.accept();
      SocketChannel inside =
          SocketChannel.open().bind(new InetSocketAddress(inner.getAddress(), 0));
      expected.add(inside.getLocalAddress());
      inside.setOption(StandardSocketOptions.TCP_NODELAY, true).connect(inner);
      for (SocketChannel from : List.of(outside, inside)) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        Kernel.daemon("ipc", () -> copy(from, from == inside ? outside : inside, buffer)).start();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void copy(SocketChannel from, SocketChannel to, ByteBuffer buffer) {
    try (from;
        to) {
      while (from.read(buffer.clear()) >= 0) {
        for (buffer.flip(); buffer.hasRemaining(); ) {
          to.write(buffer);
        }
      }
    } catch (IOException closed) {
      // Either side has left, and now both have.
    }
  }
}
