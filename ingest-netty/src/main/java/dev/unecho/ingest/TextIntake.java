package dev.unecho.ingest;

import dev.unecho.pipeline.Batch;
import dev.unecho.records.Framer;
import dev.unecho.records.RecordParser;
import java.nio.ByteBuffer;

/**
 * Turns text into one rule's batches: any number of calls to {@link #frame}, and then always one to
 * {@link #parse}. One event loop owns it.
 *
 * <p>The parser that grew for a {@link HugeRecord} is dropped.
 */
public final class TextIntake {
  /** A batch takes far more for a record than the one byte that an empty line has. */
  private static final int SLICE_BYTES = 32 << 10;

  private final ServedRule rule;
  private RecordParser parser;

  TextIntake(ServedRule rule) {
    this.rule = rule;
    this.parser = RecordParser.of(rule.format(), rule.fields());
  }

  /** Frames text into a batch until that is full, or the text is used up. */
  public void frame(ByteBuffer text, Framer framer, Batch batch) {
    int end = text.limit();
    try {
      while (text.position() < end && !batch.isFull()) {
        HugeRecord.begin(framer.heldBytes());
        framer.feed(text.limit(Math.min(end, text.position() + SLICE_BYTES)), batch.records());
      }
    } finally {
      text.limit(end);
    }
  }

  /** Keys what was framed, and reports the records that cannot be judged. */
  public void parse(Batch batch) {
    try {
      batch.parse(parser);
    } finally {
      HugeRecord.end();
      if (batch.records().length() > HugeRecord.BYTES) {
        parser = RecordParser.of(rule.format(), rule.fields());
      }
    }
    if (batch.firstUnreadable() != null) {
      rule.reportUnreadable(batch.firstUnreadable());
    }
    if (batch.firstUnkeyed() != null) {
      rule.reportUnkeyed(batch.firstUnkeyed());
    }
  }
}
