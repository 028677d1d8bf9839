package dev.beamlab.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelFutureListener;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultFullHttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpServerCodec;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;

/**
 * Lets a request reach a local cluster's REST API only if its path starts with one of the {@link
 * ClusterKeys}. Flink loads it as a service in the job manager. It is copied there alone, so it may
 * use only the JDK and Flink.
 */
@Internal
public final class ClusterGate extends ChannelInboundHandlerAdapter
    implements InboundChannelHandlerFactory {
  /** Flink shows no setting with "secret" in its name, in its log or its console. */
  static final String OWNER = "beamlab.secret.owner";

  static final String CONSOLE = "beamlab.secret.console";

  private static final String REFUSAL =
      "{\"errors\": [\"This cluster is private. Its owner's link was printed when it started.\"]}";

  private final Map<String, String> settings;
  private final boolean inPlace;
  private boolean refused;

  public ClusterGate() {
    this(Map.of(), false);
  }

  private ClusterGate(Map<String, String> settings, boolean inPlace) {
    this.settings = settings;
    this.inPlace = inPlace;
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Optional<ChannelHandler> createHandler(Configuration flink, Map<String, String> headers) {
    return Optional.of(new ClusterGate(flink.toMap(), false));
  }

  /** Flink puts it behind the handler that saves uploads, where a stranger could fill the disk. */
  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    if (!inPlace) {
      String decoder = context.pipeline().context(HttpServerCodec.class).name();
      context.pipeline().addAfter(decoder, null, new ClusterGate(settings, true)).remove(this);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A refusal that is not delivered still refuses.
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (!refused && message instanceof HttpRequest request && !admit(request)) {
      refused = true;
      context
          .writeAndFlush(
              new DefaultFullHttpResponse(
                  HttpVersion.HTTP_1_1,
                  HttpResponseStatus.FORBIDDEN,
                  Unpooled.copiedBuffer(REFUSAL, UTF_8)))
          .addListener(ChannelFutureListener.CLOSE);
    }
    if (refused) {
      ReferenceCountUtil.release(message);
    } else {
      context.fireChannelRead(message);
    }
  }

  /** Takes the key off the path. */
  private boolean admit(HttpRequest request) {
    String path = request.uri();
    String key = path.substring(0, path.indexOf('/', 1) + 1);
    // A job is cancelled by PATCH, and started by POST.
    boolean harmless =
        request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.PATCH);
    if (!is(OWNER, key) && !(harmless && is(CONSOLE, key))) {
      return false;
    }
    request.setUri(path.substring(key.length() - 1));
    return true;
  }

  private boolean is(String setting, String key) {
    return MessageDigest.isEqual(
        Objects.requireNonNull(settings.get(setting)).getBytes(UTF_8), key.getBytes(UTF_8));
  }
}
