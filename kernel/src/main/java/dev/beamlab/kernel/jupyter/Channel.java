package dev.beamlab.kernel.jupyter;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.dflib.jjava.jupyter.channels.JupyterSocket;
import org.dflib.jjava.jupyter.kernel.KernelConnectionProperties;
import org.dflib.jjava.jupyter.messages.Header;
import org.dflib.jjava.jupyter.messages.KernelTimestamp;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.slf4j.helpers.NOPLogger;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/**
 * One of the kernel's sockets, with the library's framing and signing but without its polling
 * loops. One thread uses it, and never a cell's: an interrupt would close it.
 */
final class Channel extends JupyterSocket {
  private static final String SESSION = UUID.randomUUID().toString();
  private static final int LINGER_MILLIS = 1000;

  private final int port;

  /** Binds it to one of the connection's ports. */
  Channel(ZMQ.Context context, SocketType type, KernelConnectionProperties connection, int port)
      throws GeneralSecurityException {
    // A log line about a message would itself be sent as a message.
    super(context, type, connection.createHMACGenerator(), NOPLogger.NOP_LOGGER);
    this.port = port;
    bind(connection);
  }

  @Override
  public void bind(KernelConnectionProperties connection) {
    setLinger(LINGER_MILLIS);
    setSndHWM(0);
    if (connection.getTransport().equals(UnixRelay.TRANSPORT)) {
      UnixRelay.bind(this, Path.of(connection.getIp() + "-" + port));
    } else {
      bind(formatAddress(connection.getTransport(), connection.getIp(), port));
    }
  }

  /** Waits for a message. Empty if it is malformed or wrongly signed. */
  Optional<Message<?>> next() {
    try {
      return Optional.ofNullable(readMessage());
    } catch (ZMQException closed) {
      throw closed;
    } catch (RuntimeException refused) {
      return Optional.empty();
    }
  }

  boolean hasNext() {
    return (getEvents() & ZMQ.Poller.POLLIN) != 0;
  }

  /** Sends content, a library class or a map, in answer to a request. */
  @SuppressWarnings("unchecked")
  void send(Message<?> request, MessageType<?> type, Object content) {
    // The library's own time stamps are whole minutes.
    Header<Object> header =
        new Header<>(
            UUID.randomUUID().toString(),
            Header.KERNEL_USERNAME,
            SESSION,
            new KernelTimestamp(Instant.now().truncatedTo(ChronoUnit.MICROS).toString()),
            (MessageType<Object>) type,
            Header.PROTOCOL_VERISON);
    List<byte[]> route = getSocketType() == SocketType.PUB ? List.of() : request.getIdentities();
    sendMessage(new Message<>(route, header, request.getHeader(), null, content, null));
  }
}
