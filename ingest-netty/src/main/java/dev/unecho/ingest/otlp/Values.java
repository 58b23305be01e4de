package dev.unecho.ingest.otlp;

import dev.unecho.ingest.otlp.Schema.Field;
import io.opentelemetry.proto.common.v1.KeyValue;

/** The fields from which OTLP builds attributes and bodies. */
final class Values {
  static final Schema KEY_VALUE = Schema.of(KeyValue.getDescriptor());
  static final Field KEY = KEY_VALUE.require("key");
  static final Field VALUE = KEY_VALUE.require("value");

  static final Schema ANY = VALUE.message();
  static final Field STRING = ANY.require("stringValue");
  static final Field INT = ANY.require("intValue");
  static final Field DOUBLE = ANY.require("doubleValue");
  static final Field MAP = ANY.require("kvlistValue");
  static final Field ENTRIES = MAP.message().require("values");

  static final Field ELEMENTS = ANY.require("arrayValue").message().require("values");

  private Values() {}
}
