package dev.unecho.ingest.otlp;

import dev.unecho.pipeline.Envelope;
import dev.unecho.records.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The resource and the scope of some OTLP records. An event loop makes it, and then the delivery
 * thread writes with it.
 */
record OtlpEnvelope(Kind kind, Header resource, Header scope) implements Envelope {
  /**
   * About what even an empty record takes: the names around it in a line, and two digests in a key.
   */
  private static final int FRAME_BYTES = 192;

  /**
   * Every field of a resource or a scope but the list inside it, in the request's encoding. Those
   * of one request that are alike may share one, and so what is worked out from it.
   */
  static final class Header {
    private final byte[] bytes;
    private byte @Nullable [] json;

    /** What stands for it in a whole record's key, once the event loop has needed that. */
    byte @Nullable [] digest;

    Header(byte[] bytes) {
      this.bytes = bytes;
    }

    byte[] bytes() {
      return bytes;
    }

    private byte[] json(Encoding encoding, Schema schema) {
      if (json == null) {
        var out = new ByteBuilder();
        encoding.writeJson(bytes, 0, bytes.length, schema, out);
        json = out.toArray();
      }
      return json;
    }
  }

  @Override
  public int sharedBytes() {
    return headerBytes() + FRAME_BYTES;
  }

  int headerBytes() {
    return resource.bytes.length + scope.bytes.length;
  }

  /** A line is a whole request in JSON, with one record, so that it can be posted again. */
  @Override
  public void writeLine(byte[] record, int offset, int length, ByteBuilder out) {
    Telemetry telemetry = kind.telemetry();
    Encoding encoding = kind.encoding();
    var line = new JsonRequestWriter(out);
    line.open(telemetry.resources(), resource.json(encoding, telemetry.resources().message()));
    line.open(telemetry.scopes(), scope.json(encoding, telemetry.scopes().message()));
    line.beginElement(telemetry.records());
    encoding.writeJson(record, offset, length, telemetry.records().message(), out);
    line.close();
    line.close();
    line.close();
  }
}
