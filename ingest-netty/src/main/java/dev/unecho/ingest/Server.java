package dev.unecho.ingest;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SelectStrategyFactory;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Listeners that share a set of event loops. One thread owns it.
 *
 * <p>The transport is NIO. Netty's native one reads a half-closed connection to its end even when
 * it is paused, so that waiting senders could fill the memory.
 */
public final class Server implements AutoCloseable {
  private static final int MOST_LOOPS = 8;

  private final Limits limits;
  private final Consumer<String> log;
  private final EventLoopGroup loops;
  private final ChannelGroup listeners;
  private final ChannelGroup connections;

  /**
   * A server that listens nowhere yet.
   *
   * @param log takes warnings about connections, from any thread, as often as they occur
   */
  public Server(Limits limits, Consumer<String> log) {
    this.limits = limits;
    this.log = log;
    int cores = Runtime.getRuntime().availableProcessors();
    int threads = Math.min(MOST_LOOPS, (cores + 1) / 2);
    // On one core, polling would only keep the sender from running.
    SelectStrategyFactory waiting =
        cores > 1 ? () -> new Lingering(System::nanoTime) : DefaultSelectStrategyFactory.INSTANCE;
    loops =
        new MultiThreadIoEventLoopGroup(
            threads,
            new DefaultThreadFactory("unecho-loop", true),
            NioIoHandler.newFactory(SelectorProvider.provider(), waiting));
    listeners = new DefaultChannelGroup(loops.next());
    connections = new DefaultChannelGroup(loops.next(), true);
  }

  /**
   * Opens a listener.
   *
   * @return its address, with the port that was chosen if 0 was asked for
   */
  public InetSocketAddress listen(InetSocketAddress address, Access access, Protocol protocol)
      throws IOException {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(new Listener(access, limits, protocol, connections, log))
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "cannot listen on %s: %s; choose another address"
              .formatted(Addresses.format(address), bound.cause().getMessage()),
          bound.cause());
    }
    listeners.add(bound.channel());
    int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    return new InetSocketAddress(address.getAddress(), port);
  }

  /**
   * Stops listening, and lets each connection finish what it has begun.
   *
   * @return whether all had closed in time
   */
  public boolean drain(Duration timeout) {
    listeners.close().awaitUninterruptibly();
    connections.forEach(channel -> channel.pipeline().fireUserEventTriggered(Signal.DRAIN));
    return awaitConnections(timeout);
  }

  /** Waits until the connections that are open have closed, and says whether they have. */
  public boolean awaitConnections(Duration timeout) {
    return connections.newCloseFuture().awaitUninterruptibly(timeout.toMillis());
  }

  /** Closes every connection at once, and ends the event loops. */
  @Override
  public void close() {
    listeners.close().awaitUninterruptibly();
    connections.close().awaitUninterruptibly();
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
