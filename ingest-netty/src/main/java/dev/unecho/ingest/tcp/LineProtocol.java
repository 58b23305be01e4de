package dev.unecho.ingest.tcp;

import dev.unecho.ingest.Access;
import dev.unecho.ingest.Protocol;
import dev.unecho.ingest.ServedRule;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import java.util.function.Consumer;

/**
 * Lines for one rule, on one listener.
 *
 * @param tails bounds what all connections hold of lines whose end has not come
 * @param closesQuiet whether an idle connection is closed even if it is in nobody's way. That loses
 *     the next line of a sender that does not look before it writes
 */
public record LineProtocol(
    ServedRule rule, Access access, Tails tails, boolean closesQuiet, Consumer<String> log)
    implements Protocol {

  @Override
  public void install(ChannelPipeline handlers) {
    // An orderly close tells the client that all is delivered. Any other end, the death of this
    // process included, must reach it as a reset.
    handlers.channel().config().setOption(ChannelOption.SO_LINGER, 0);
    handlers.addLast(new Opening(access, log), new LineConnection(this, handlers.channel()));
  }
}
