package dev.unecho.ingest.otlp;

import com.google.common.hash.Hashing;
import dev.unecho.ingest.otlp.Schema.Field;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.KeyWriter;
import org.agrona.collections.IntArrayList;

/**
 * Writes protobuf into a key as the plain value that it stands for: attributes are an object, in
 * any order, and {@code {"stringValue":"x"}} is {@code "x"}. A wrapper that holds anything
 * unexpected is written in full, so that nothing which tells two records apart is lost. One thread
 * owns it.
 */
final class KeyWalk {
  /** An attribute can be two bytes long, and takes many times that to sort. */
  private static final int MOST_MEMBERS = 100_000;

  /** The engine would digest a key with so long a value anyway, after several copies. */
  private static final int LONGEST_VALUE_BYTES = 4096;

  private final KeyWriter key = new KeyWriter();
  private final IntArrayList leftOut = new IntArrayList();
  private final ByteBuilder hex = new ByteBuilder();
  private int members;

  static byte[] digest(byte[] bytes, int offset, int length) {
    return Hashing.sha256().hashBytes(bytes, offset, length).asBytes();
  }

  /** Starts a new key, with nothing left out. */
  KeyWriter begin() {
    key.reset();
    leftOut.clear();
    members = 0;
    return key;
  }

  /** Leaves out of this key the field or attribute that a {@link FieldPath} has found. */
  void leaveOut(WireReader found) {
    leftOut.addInt(found.fieldStart());
  }

  /** Writes the rest of a message into the object that the caller has begun. */
  void writeMembers(WireReader message, Schema schema) {
    long listed = 0;
    while (message.next()) {
      Field field = schema.field(message.tag());
      if (field == null) {
        count();
        key.name(Schema.UNKNOWN_FIELDS);
        key.binary(
            message.bytes(), message.fieldStart(), message.fieldEnd() - message.fieldStart());
      } else if ((listed & field.bit()) == 0 && counts(message, field)) {
        listed |= field.repeated() ? field.bit() : 0;
        writeMember(message, field);
      }
    }
  }

  /** A zero is no value, and attributes that are all left out are no attributes. */
  private boolean counts(WireReader message, Field field) {
    if (field.schema() == Values.KEY_VALUE && !leftOut.isEmpty()) {
      WireReader entry = message.enter();
      return isLeftOut(message) || !entry.last(Values.VALUE.tag()) || !isLeftOut(entry);
    }
    return message.number() != 0 || field.inOneOf() || field.repeated();
  }

  private void writeMember(WireReader message, Field field) {
    if (!isLeftOut(message)) {
      count();
      key.name(field.spelling(), 0, field.spelling().length);
      int mark = message.fieldEnd();
      writeField(message, field);
      message.seek(mark);
    }
  }

  /** Writes the field that the reader stands on or, of a list, that element and all after it. */
  void writeField(WireReader message, Field field) {
    if (field.repeated()) {
      message.seek(message.fieldStart());
      writeList(message, field);
    } else {
      writeValue(message, field);
    }
  }

  private void writeList(WireReader message, Field list) {
    if (list.schema() == Values.KEY_VALUE) {
      key.beginObject();
      while (message.next(list.tag())) {
        writeEntry(message.enter());
      }
      key.endObject();
    } else {
      key.beginArray();
      while (message.next(list.tag())) {
        writeValue(message, list);
      }
      key.endArray();
    }
  }

  private void writeEntry(WireReader entry) {
    int nameOffset = 0;
    int nameLength = 0;
    int valueOffset = -1;
    int valueLength = 0;
    boolean plain = true;
    while (entry.next()) {
      if (entry.tag() == Values.KEY.tag()) {
        nameOffset = entry.offset();
        nameLength = entry.length();
      } else if (entry.tag() == Values.VALUE.tag() && isLeftOut(entry)) {
        return;
      } else if (entry.tag() == Values.VALUE.tag() && valueOffset < 0) {
        valueOffset = entry.offset();
        valueLength = entry.length();
      } else {
        plain = false;
      }
    }
    count();
    key.name(entry.bytes(), nameOffset, nameLength);
    if (!plain) {
      writeObject(entry.rewind(), Values.KEY_VALUE);
    } else if (valueOffset < 0) {
      key.nullValue();
    } else {
      writeAny(entry.enter(valueOffset, valueLength));
    }
  }

  private void writeAny(WireReader any) {
    if (!any.next()) {
      key.nullValue();
      return;
    }
    Field field = Values.ANY.field(any.tag());
    if (any.tag() == Values.STRING.tag() && any.isAtEnd() && any.length() <= LONGEST_VALUE_BYTES) {
      key.text(any.bytes(), any.offset(), any.length());
    } else if (field == null || !any.isAtEnd()) {
      writeObject(any.rewind(), Values.ANY);
    } else if (field.schema() == null) {
      writeValue(any, field);
    } else {
      writeCollection(any.enter(), field.message());
    }
  }

  private void writeCollection(WireReader collection, Schema schema) {
    Field list = schema == Values.MAP.schema() ? Values.ENTRIES : Values.ELEMENTS;
    boolean plain = true;
    while (collection.next()) {
      plain &= collection.tag() == list.tag();
    }
    if (plain) {
      writeList(collection.rewind(), list);
    } else {
      writeObject(collection.rewind(), schema);
    }
  }

  private void writeObject(WireReader message, Schema schema) {
    key.beginObject();
    writeMembers(message, schema);
    key.endObject();
  }

  private void writeValue(WireReader value, Field field) {
    if (value.length() > LONGEST_VALUE_BYTES && field.schema() == null) {
      // The tag is digested too, so that text differs from the same bytes.
      int start = value.fieldStart();
      byte[] digest = digest(value.bytes(), start, value.fieldEnd() - start);
      key.binary(digest, 0, digest.length);
      return;
    }
    switch (field.type()) {
      case MESSAGE -> {
        if (field.schema() == Values.ANY) {
          writeAny(value.enter());
        } else {
          writeObject(value.enter(), field.message());
        }
      }
      case STRING -> key.text(value.bytes(), value.offset(), value.length());
      case BYTES -> writeBytes(value, field);
      case BOOL -> key.bool(value.number() != 0);
      case DOUBLE -> key.number(Double.longBitsToDouble(value.number()));
      default -> key.number(value.number());
    }
  }

  /** An id is text, as in JSON, so that no log's key is that of a span, which is binary. */
  private void writeBytes(WireReader value, Field field) {
    if (!field.hex()) {
      key.binary(value.bytes(), value.offset(), value.length());
      return;
    }
    hex.clear();
    hex.appendHex(value.bytes(), value.offset(), value.length());
    key.text(hex.bytes(), 0, hex.length());
  }

  private boolean isLeftOut(WireReader field) {
    return !leftOut.isEmpty() && leftOut.containsInt(field.fieldStart());
  }

  private void count() {
    if (++members > MOST_MEMBERS) {
      throw new MalformedException("it has over 100,000 attributes");
    }
  }
}
