package dev.unecho.ingest.otlp;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.unecho.ingest.HugeRecord;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.ingest.otlp.Schema.Field;
import dev.unecho.records.ByteBuilder;
import java.io.IOException;
import org.agrona.collections.IntArrayList;

/** OTLP as binary protobuf. */
enum ProtobufEncoding implements Encoding {
  PROTOBUF;

  private static final int STATUS_MESSAGE_TAG = WireReader.tag(2, WIRETYPE_LENGTH_DELIMITED);

  @Override
  public String mediaType() {
    return "application/x-protobuf";
  }

  @Override
  public void index(ByteSource body, Export export) throws IOException, Refusal {
    try {
      new ProtobufIndexer(body, export).run();
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException("bad protobuf: " + e.getMessage());
    }
  }

  @Override
  public Reader newReader() {
    WireReader reader = new WireReader();
    return (bytes, offset, length, schema) -> reader.open(bytes, offset, length);
  }

  @Override
  public void writeJson(byte[] bytes, int offset, int length, Schema schema, ByteBuilder out) {
    WireReader message = new WireReader().open(bytes, offset, length);
    if (length > HugeRecord.BYTES) {
      // To grow step by step would take twice the memory.
      out.reserve(Math.toIntExact(ProtobufToJson.mostBytes(message, schema)));
    }
    ProtobufToJson.write(message.rewind(), schema, out);
  }

  @Override
  public RequestWriter newRequest(ByteBuilder out) {
    return new Writer(out);
  }

  @Override
  public byte[] status(String message) {
    var status = new ByteBuilder();
    byte[] text = message.getBytes(UTF_8);
    if (text.length > 0) {
      new WireWriter(status).bytes(STATUS_MESSAGE_TAG, text, 0, text.length);
    }
    return status.toArray();
  }

  private static final class Writer implements RequestWriter {
    private final ByteBuilder out;
    private final WireWriter request;
    private final IntArrayList marks = new IntArrayList();

    Writer(ByteBuilder out) {
      this.out = out;
      this.request = new WireWriter(out);
    }

    @Override
    public void open(Field list, byte[] header) {
      marks.pushInt(request.begin(list.tag()));
      out.append(header);
    }

    @Override
    public void add(Field list, byte[] record, int offset, int length) {
      request.bytes(list.tag(), record, offset, length);
    }

    @Override
    public void close() {
      if (!marks.isEmpty()) {
        request.end(marks.popInt());
      }
    }
  }
}
