package dev.unecho.ingest.otlp;

import com.google.common.io.ByteSource;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.ingest.otlp.Encoding.Element;
import dev.unecho.ingest.otlp.Schema.Field;
import java.io.IOException;

/** Finds the resources, scopes and records of one protobuf request. */
final class ProtobufIndexer {
  private static final int HEADER_BUFFER_BYTES = 64;

  /** JSON can be many times as long as protobuf. Below this size, even that does no harm. */
  private static final int MEASURED_BYTES = 256 << 10;

  private final ByteSource body;
  private final Export export;
  private final Telemetry telemetry;
  private final CodedInputStream in;
  private final WireReader checker = new WireReader();
  private long longestHeaderBytes;

  ProtobufIndexer(ByteSource body, Export export) throws IOException {
    this.body = body;
    this.export = export;
    this.telemetry = export.kind().telemetry();
    this.in = CodedInputStream.newInstance(body.openStream());
  }

  /** Also reads every record through, so that none can fail when it is written as JSON. */
  void run() throws IOException, Refusal {
    byte[] others = readMessage(telemetry.resources(), this::indexResource);
    if (export.size() == 0 && others.length > 0) {
      throw new MalformedException("it has no " + telemetry.resources().name());
    }
    for (Export.Cursor record = export.records(body.openStream()); record.next(); ) {
      long bytes = check(record.bytes(), record.length(), telemetry.records().message());
      Export.admitLine(2 * longestHeaderBytes + bytes);
    }
  }

  /** Checks a message, and returns about how long it is in JSON. */
  private long check(byte[] message, int length, Schema schema) {
    checker.open(message, 0, length).check(schema);
    return length < MEASURED_BYTES
        ? length
        : ProtobufToJson.mostBytes(checker.open(message, 0, length), schema);
  }

  private void indexResource() throws IOException, Refusal {
    export.endResource(readHeader(telemetry.resources(), telemetry.scopes(), this::indexScope));
  }

  private void indexScope() throws IOException, Refusal {
    export.endScope(readHeader(telemetry.scopes(), telemetry.records(), this::indexRecord));
  }

  private void indexRecord() throws IOException, Refusal {
    int length = in.readRawVarint32();
    export.addRecord(in.getTotalBytesRead(), length);
    in.skipRawBytes(length);
  }

  private byte[] readHeader(Field field, Field list, Element element) throws IOException, Refusal {
    int outerLimit = in.pushLimit(in.readRawVarint32());
    byte[] header = readMessage(list, element);
    if (in.getBytesUntilLimit() > 0) {
      throw new MalformedException("it ends inside " + field.name());
    }
    in.popLimit(outerLimit);
    longestHeaderBytes =
        Math.max(longestHeaderBytes, check(header, header.length, field.message()));
    return header;
  }

  /** Reads each element of the message's list, and returns its other fields. */
  private byte[] readMessage(Field list, Element element) throws IOException, Refusal {
    var others = new HeaderBuffer();
    var out = CodedOutputStream.newInstance(others, HEADER_BUFFER_BYTES);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag == list.tag()) {
        element.read();
      } else {
        copyField(tag, out, others);
      }
    }
    out.flush();
    return others.toByteArray();
  }

  private void copyField(int tag, CodedOutputStream out, HeaderBuffer header) throws IOException {
    int number = WireFormat.getTagFieldNumber(tag);
    int wireType = WireFormat.getTagWireType(tag);
    switch (wireType) {
      case WireFormat.WIRETYPE_LENGTH_DELIMITED -> {
        int length = in.readRawVarint32();
        header.requireRoom(length);
        out.writeByteArray(number, in.readRawBytes(length));
      }
      case WireFormat.WIRETYPE_VARINT -> out.writeUInt64(number, in.readUInt64());
      case WireFormat.WIRETYPE_FIXED64 -> out.writeFixed64(number, in.readFixed64());
      case WireFormat.WIRETYPE_FIXED32 -> out.writeFixed32(number, in.readFixed32());
      default -> throw new MalformedException("a field has the wire type " + wireType);
    }
  }
}
