package dev.unecho.cli;

import dev.unecho.ingest.Access;
import dev.unecho.ingest.Addresses;
import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Protocol;
import dev.unecho.ingest.Rules;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.Server;
import dev.unecho.ingest.http.EventsRoute;
import dev.unecho.ingest.http.Gate;
import dev.unecho.ingest.http.HttpProtocol;
import dev.unecho.ingest.http.HttpProtocol.Pages;
import dev.unecho.ingest.http.HttpProtocol.Posts;
import dev.unecho.ingest.http.Route;
import dev.unecho.ingest.monitor.Monitor;
import dev.unecho.ingest.otlp.OtlpRoute;
import dev.unecho.ingest.resp.RespProtocol;
import dev.unecho.ingest.tcp.LineProtocol;
import dev.unecho.ingest.tcp.Tails;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives each address that the user named its protocol. */
final class Listeners {
  private static final long SHORT_BODIES_BYTES = 3 << 20;

  private final Server server;
  private final ServerOptions options;
  private final Access access;
  private final Rules rules;
  private final Consumer<String> log;
  private final Budget budget = new Budget(Posts.LONG_BODIES_BYTES);
  private final Tails tails = new Tails(budget);
  private final StringJoiner opened = new StringJoiner(", ");

  Listeners(
      Server server, ServerOptions options, Access access, Rules rules, Consumer<String> log) {
    this.server = server;
    this.options = options;
    this.access = access;
    this.rules = rules;
    this.log = log;
  }

  /** Opens them all, and says where they are. */
  String open(List<RuleDefinition> definitions) throws IOException {
    Pages pages = Monitor.of(rules)::respond;
    if (options.http != null) {
      List<Route> routes = List.of(new EventsRoute(), new OtlpRoute());
      var posts =
          new Posts(routes, rules, new Budget(SHORT_BODIES_BYTES), budget, options.replyTimeout);
      listen("http", options.http, access, http(options.http, access, pages, posts));
    }
    if (options.tcp != null) {
      listen("tcp", options.tcp, access, lines(rules.primary()));
    }
    for (RuleDefinition rule : definitions) {
      if (rule.tcp != null) {
        ServedRule served = Objects.requireNonNull(rules.find(rule.name));
        listen("tcp/" + rule.name, rule.tcp, access, lines(served));
      }
    }
    if (options.resp != null) {
      listen(
          "resp",
          options.resp,
          access,
          new RespProtocol(rules, access, budget, options.idleTimeout != null));
    }
    if (options.admin != null) {
      Access anyone = access.forAnyone();
      Pages probes = path -> path.equals("/") ? null : pages.get(path);
      listen("admin", options.admin, anyone, http(options.admin, anyone, probes, null));
    }
    return opened.toString();
  }

  private Protocol http(
      InetSocketAddress address, Access admitted, Pages pages, @Nullable Posts posts) {
    List<String> hosts = Objects.requireNonNullElse(options.allowedHosts, List.of());
    return new HttpProtocol(new Gate(address, admitted, hosts), pages, posts, log);
  }

  private Protocol lines(ServedRule rule) {
    return new LineProtocol(rule, access, tails, options.idleTimeout != null, log);
  }

  private void listen(String name, InetSocketAddress address, Access admitted, Protocol protocol)
      throws IOException {
    opened.add(name + " " + Addresses.format(server.listen(address, admitted, protocol)));
  }
}
