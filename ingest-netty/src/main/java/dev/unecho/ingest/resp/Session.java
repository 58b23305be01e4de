package dev.unecho.ingest.resp;

import dev.unecho.ingest.resp.Questions.Kind;
import org.jspecify.annotations.Nullable;

/** Carries out one connection's commands, in order. The connection's event loop owns it. */
final class Session {
  private final RuleChooser rules;
  private final Questions questions;
  private final Client client;
  private @Nullable Transaction transaction;
  private @Nullable Transaction running;
  private boolean over;

  Session(RuleChooser rules, Questions questions, Client client) {
    this.rules = rules;
    this.questions = questions;
    this.client = client;
  }

  /** Takes the event loop's replies over from whichever connection last used them. */
  void resume() {
    questions.settle().speak(client.speaksResp3());
  }

  boolean isAdmitted() {
    return client.isAuthenticated();
  }

  /** Whether the connection is to be closed once the replies are sent. */
  boolean isOver() {
    return over;
  }

  /** The memory that a transaction holds. */
  long footprintBytes() {
    Transaction held = running == null ? transaction : running;
    return held == null ? 0 : held.footprintBytes();
  }

  /**
   * Points the request at the next command that an {@code EXEC} has released, if there is one. They
   * run one at a time, so that their replies need not all fit in memory.
   */
  boolean nextReleased(Request request) {
    if (running != null && !running.next(request)) {
      running = null;
    }
    return running != null;
  }

  /** Ends the session with a last reply. */
  void fail(String error) {
    questions.settle().error(error);
    over = true;
  }

  void handle(Request request) {
    if (request.size() == 0) {
      return;
    }
    try {
      Command command = Command.of(request);
      if (!client.isAuthenticated() && command.needsAuthentication()) {
        throw new RespException("NOAUTH Authentication required.");
      }
      if (transaction != null && command.waitsForExec()) {
        transaction.add(request);
        questions.settle().status("QUEUED");
      } else {
        run(command, request);
      }
    } catch (RespException e) {
      refuse(request, e);
    }
  }

  private void refuse(Request request, RespException cause) {
    // A web page can make a browser post commands here, but only behind these lines.
    if (request.is(0, "post") || request.is(0, "host:")) {
      fail("ERR this port speaks RESP, not HTTP");
      return;
    }
    if (transaction != null) {
      transaction.spoil();
    }
    questions.settle().error(cause.reply());
  }

  private void run(Command command, Request request) throws RespException {
    switch (command) {
      case SET -> questions.ask(Kind.SET, rules.expiringLike(request), request, 1);
      case BF_ADD -> questions.ask(Kind.ADD, rules.named(request), request, 2);
      case BF_MADD -> questions.askEach(Kind.ADD, rules.named(request), request, 2);
      case BF_EXISTS -> questions.ask(Kind.EXISTS, rules.named(request), request, 2);
      case BF_MEXISTS -> questions.askEach(Kind.EXISTS, rules.named(request), request, 2);
      case DEL, UNLINK -> forget(request);
      case MULTI -> begin();
      case EXEC -> execute(end("EXEC"));
      case DISCARD -> {
        end("DISCARD");
        questions.settle().ok();
      }
      case QUIT -> {
        questions.settle().ok();
        over = true;
      }
      default -> client.answer(command, request, questions.settle());
    }
  }

  private void forget(Request request) {
    int remembered = questions.forget(request);
    questions.settle().integer(remembered);
  }

  private void begin() {
    if (transaction == null) {
      transaction = new Transaction();
      questions.settle().ok();
    } else {
      questions.settle().error("ERR MULTI calls can not be nested");
    }
  }

  private Transaction end(String command) throws RespException {
    Transaction ended = transaction;
    if (ended == null) {
      throw new RespException("ERR " + command + " without MULTI");
    }
    transaction = null;
    return ended;
  }

  private void execute(Transaction queued) throws RespException {
    if (queued.isSpoiled()) {
      throw new RespException("EXECABORT Transaction discarded because of previous errors.");
    }
    questions.settle().array(queued.size());
    running = queued;
  }
}
