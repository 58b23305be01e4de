package dev.unecho.ingest.otlp;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;

import dev.unecho.ingest.HugeRecord;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.http.Body;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.ingest.http.Replies;
import dev.unecho.ingest.http.Route;
import dev.unecho.pipeline.Batch;
import dev.unecho.pipeline.Stats;
import dev.unecho.records.KeyWriter;
import io.netty.handler.codec.http.FullHttpResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one request into batches. Its index and its keys take memory that the budget does not see,
 * so they exist only from its first batch to its last. Its event loop owns it.
 */
final class OtlpUpload implements Route.Upload {
  private final Kind kind;
  private final ServedRule rule;
  private final Body body;
  private final Supplier<RecordKeys> newKeys;
  private @Nullable Reading reading;

  OtlpUpload(Kind kind, ServedRule rule, Body body, Supplier<RecordKeys> newKeys) {
    this.kind = kind;
    this.rule = rule;
    this.body = body;
    this.newKeys = newKeys;
  }

  @Override
  public boolean fill(Batch batch) throws Refusal {
    try {
      Reading current = reading == null ? new Reading(index().records(body.stream())) : reading;
      reading = current.fill(batch) ? current : null;
      return reading != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HugeRecord.end();
    }
  }

  /** Duplicates are no fault of the sender's, so no record is ever reported as rejected. */
  @Override
  public FullHttpResponse accepted(Stats stats) {
    return Replies.of(OK, kind.encoding().mediaType(), kind.encoding().status(""));
  }

  private Export index() throws IOException, Refusal {
    try {
      return Export.of(kind, body.preview());
    } catch (MalformedException e) {
      throw new Refusal(
          BAD_REQUEST,
          "the body is no OTLP request for %s in %s: %s"
              .formatted(kind.telemetry().path(), kind.encoding().mediaType(), e.getMessage()));
    }
  }

  private final class Reading {
    private final Export.Cursor record;
    private final Schema schema = kind.telemetry().records().message();
    private final boolean eventTime = rule.pipeline().rule().eventTime();
    private RecordKeys keys = newKeys.get();
    private Encoding.Reader reader = kind.encoding().newReader();
    private boolean warnedUnkeyed;
    private boolean warnedUnreadable;

    Reading(Export.Cursor record) {
      this.record = record;
    }

    boolean fill(Batch batch) throws IOException {
      long nowMicros = rule.pipeline().now();
      while (!batch.isFull() && record.next()) {
        batch.envelope(record.envelope());
        keys.enter(record.envelope());
        add(batch, record.bytes(), record.length(), nowMicros);
      }
      if (record.bytes().length > HugeRecord.BYTES) {
        record.shrink();
        keys = newKeys.get();
        reader = kind.encoding().newReader();
      }
      return record.hasNext();
    }

    private void add(Batch batch, byte[] bytes, int length, long nowMicros) {
      try {
        WireReader message = reader.read(bytes, 0, length, schema);
        long micros = eventTime ? keys.timeMicros(message) : nowMicros;
        KeyWriter key = keys.key(message);
        if (key != null) {
          batch.add(bytes, 0, length, key.bytes(), key.offset(), key.length(), micros);
          return;
        }
        batch.addUnkeyed(bytes, 0, length);
        if (!warnedUnkeyed) {
          warnedUnkeyed = true;
          rule.reportUnkeyed(where() + ": it lacks a part of the key " + keys.keyFields());
        }
      } catch (MalformedException e) {
        batch.addUnreadable(bytes, 0, length);
        if (!warnedUnreadable) {
          warnedUnreadable = true;
          rule.reportUnreadable(where() + ": " + e.getMessage());
        }
      }
    }

    private String where() {
      return "record " + record.number() + " of a request to " + kind.telemetry().path();
    }
  }
}
