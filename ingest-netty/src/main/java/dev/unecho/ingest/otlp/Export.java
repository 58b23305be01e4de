package dev.unecho.ingest.otlp;

import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;

import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import dev.unecho.ingest.HugeRecord;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.ingest.otlp.OtlpEnvelope.Header;
import dev.unecho.records.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.agrona.collections.IntArrayList;

/**
 * Where the records of one request lie in its body. A resource or a scope may follow its records,
 * so the whole body is indexed before the first record is judged; a request that is malformed or
 * too large is thus refused whole. One event loop owns it.
 */
final class Export {
  /** After a record, so that JSON can be read in place. */
  private static final int SPARE_BYTES = 1024;

  private static final int MOST_RECORDS = 1_000_000;
  private static final int MOST_SCOPES = 100_000;

  /** Resources and scopes are copied, and so lie in memory beside the body. */
  private static final int MOST_HEADERS_BYTES = 16 << 20;

  /** A header that is shared keeps its JSON for longer, so only few and short ones are. */
  private static final int MOST_SHARED_HEADERS = 64;

  private static final int LONGEST_SHARED_BYTES = 2 << 10;

  /** A line is made whole in memory. This holds the longest record in Base64. */
  private static final int MOST_LINE_BYTES = 24 << 20;

  /** A small request could otherwise ask for terabytes of lines, each with its large resource. */
  private static final long MOST_EXPANDED_BYTES = 1L << 30;

  /** Consecutive records with one resource and one scope, up to but not including {@code end}. */
  private record Group(OtlpEnvelope envelope, int end) {}

  private record Scope(Header header, int end) {}

  private final Kind kind;
  private final IntArrayList offsets = new IntArrayList();
  private final IntArrayList lengths = new IntArrayList();
  private final List<Scope> openScopes = new ArrayList<>();
  private final Queue<Group> groups = new ArrayDeque<>();
  private final Map<ByteBuffer, Header> knownResources = new HashMap<>();
  private final Map<ByteBuffer, Header> knownScopes = new HashMap<>();
  private int scoped;
  private int grouped;
  private long headersBytes;
  private long expandedBytes;

  private Export(Kind kind) {
    this.kind = kind;
  }

  /**
   * Indexes a body.
   *
   * @throws MalformedException if it is no request of this kind
   */
  static Export of(Kind kind, ByteSource body) throws IOException, Refusal {
    var export = new Export(kind);
    kind.encoding().index(body, export);
    export.knownResources.clear();
    export.knownScopes.clear();
    return export;
  }

  Kind kind() {
    return kind;
  }

  int size() {
    return offsets.size();
  }

  /** Reads the records from the body that was indexed. */
  Cursor records(InputStream body) {
    return new Cursor(body);
  }

  void addRecord(int offset, int length) throws Refusal {
    require(size() < MOST_RECORDS, "it has over 1,000,000 records");
    offsets.addInt(offset);
    lengths.addInt(length);
  }

  /** Gives a scope to the records that have none yet. */
  void endScope(byte[] header) throws Refusal {
    if (scoped < size()) {
      require(groups.size() + openScopes.size() < MOST_SCOPES, "it has over 100,000 scopes");
      scoped = size();
      openScopes.add(new Scope(admit(header, knownScopes), scoped));
    }
  }

  /** Gives a resource to the scopes that have none yet. */
  void endResource(byte[] header) throws Refusal {
    Header resource = admit(header, knownResources);
    for (Scope scope : openScopes) {
      var envelope = new OtlpEnvelope(kind, resource, scope.header());
      groups.add(new Group(envelope, scope.end()));
      for (; grouped < scope.end(); grouped++) {
        int bytes = envelope.headerBytes() + lengths.getInt(grouped);
        require(
            bytes <= Limits.RECORD_BYTES, "a record with its resource and scope is over 16 MiB");
        expandedBytes += bytes;
      }
    }
    require(
        expandedBytes <= MOST_EXPANDED_BYTES,
        "its records, each with its resource and scope, are over 1 GiB");
    openScopes.clear();
  }

  /** Many senders repeat a resource and a scope for every record. */
  private Header admit(byte[] header, Map<ByteBuffer, Header> known) throws Refusal {
    headersBytes += header.length;
    require(
        headersBytes <= MOST_HEADERS_BYTES, "its resources and scopes are over 16 MiB together");
    if (header.length > LONGEST_SHARED_BYTES) {
      return new Header(header);
    }
    if (known.size() == MOST_SHARED_HEADERS) {
      known.clear();
    }
    return known.computeIfAbsent(ByteBuffer.wrap(header), bytes -> new Header(header));
  }

  /** Checks the size that a record with its resource and scope may have as JSON. */
  static void admitLine(long bytes) throws Refusal {
    require(
        bytes <= MOST_LINE_BYTES, "a record with its resource and scope is over 24 MiB as JSON");
  }

  private static void require(boolean withinLimit, String excess) throws Refusal {
    if (!withinLimit) {
      throw new Refusal(REQUEST_ENTITY_TOO_LARGE, "the OTLP request is too large: " + excess);
    }
  }

  /**
   * Copies one record after another out of the body, which lies in many blocks. At a huge one it
   * takes the {@link HugeRecord} turn, which the caller ends.
   */
  final class Cursor {
    private final InputStream in;
    private byte[] bytes = new byte[0];
    private int position;
    private int record = -1;

    private Cursor(InputStream in) {
      this.in = in;
    }

    boolean hasNext() {
      return record + 1 < size();
    }

    boolean next() throws IOException {
      if (!hasNext()) {
        return false;
      }
      record++;
      HugeRecord.begin(length());
      if (length() > bytes.length - SPARE_BYTES) {
        bytes = new byte[length() + 2 * SPARE_BYTES];
      }
      in.skipNBytes(offsets.getInt(record) - position);
      ByteStreams.readFully(in, bytes, 0, length());
      position = offsets.getInt(record) + length();
      return true;
    }

    /** The record's place in the request, from 1. */
    int number() {
      return record + 1;
    }

    /** Frees the resources and scopes of earlier records, which no cursor can ask for again. */
    OtlpEnvelope envelope() {
      while (groups.element().end() <= record) {
        groups.remove();
      }
      return groups.element().envelope();
    }

    /** Lets go of the array, so that a huge one is not held while its batch waits. */
    void shrink() {
      bytes = new byte[0];
    }

    /** An array that starts with the record. */
    byte[] bytes() {
      return bytes;
    }

    int length() {
      return lengths.getInt(record);
    }
  }
}
