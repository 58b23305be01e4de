package dev.unecho.bench;

import dev.unecho.bench.engine.EngineSuite;
import dev.unecho.bench.engine.MemorySuite;
import dev.unecho.bench.engine.ShapeSuite;
import dev.unecho.bench.engine.ShardSuite;
import dev.unecho.bench.files.FilterSuite;
import dev.unecho.bench.files.LatestSuite;
import dev.unecho.bench.files.SpillSuite;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.kafka.KafkaSuite;
import dev.unecho.bench.parsers.ParserSuite;
import dev.unecho.bench.parts.PartsSuite;
import dev.unecho.bench.wire.IngestSuite;
import dev.unecho.bench.wire.OtlpSuite;
import dev.unecho.bench.wire.RespSuite;
import dev.unecho.bench.wire.StateSuite;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Every suite, in the order of a run and of the report. */
enum Suites {
  ENGINE,
  SHAPES,
  MEMORY,
  RESP,
  INGEST,
  OTLP,
  STATE,
  FILTER,
  LATEST,
  SPILL,
  KAFKA,
  SHARDS,
  PARTS,
  PARSERS;

  /** What a run measures unless it names some. */
  static Set<Suites> usual() {
    return EnumSet.complementOf(EnumSet.of(SPILL));
  }

  static List<String> names() {
    return Stream.of(values()).map(Suites::toString).toList();
  }

  Suite create() {
    return switch (this) {
      case ENGINE -> new EngineSuite();
      case SHAPES -> new ShapeSuite();
      case MEMORY -> new MemorySuite();
      case RESP -> new RespSuite();
      case INGEST -> new IngestSuite();
      case OTLP -> new OtlpSuite();
      case STATE -> new StateSuite();
      case FILTER -> new FilterSuite();
      case LATEST -> new LatestSuite();
      case SPILL -> new SpillSuite();
      case KAFKA -> new KafkaSuite();
      case SHARDS -> new ShardSuite();
      case PARTS -> new PartsSuite();
      case PARSERS -> new ParserSuite();
    };
  }

  /** The name on the command line and of the raw file. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
