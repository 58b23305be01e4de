package dev.unecho.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.unecho.pipeline.RateLimitedLog;
import dev.unecho.records.RecordParser.Outcome;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A record's way through a {@link Relay}.
 *
 * <pre>
 * from -&gt; read -&gt; [repartition, unless the Kafka key is in the key] -&gt; judge -&gt; to
 *                                                                           -&gt; duplicates
 *                                                                           -&gt; rejects
 * </pre>
 */
final class RelayTopology {
  /** Kafka Streams skips a record that has no timestamp, so it is given this one on the way in. */
  static final long NO_TIMESTAMP = Long.MAX_VALUE;

  private static final Serde<byte[]> BYTES = Serdes.ByteArray();

  private final Topics topics;
  private final Identity identity;
  private final TaskStates states;
  private final Consumer<String> log;
  private final RateLimitedLog unreadableLog;
  private final AtomicBoolean unkeyedMentioned = new AtomicBoolean();

  /** Not one for each task, since a reader keeps buffers as large as the largest record. */
  @SuppressWarnings("ThreadLocalUsage") // There is one relay, and its threads end with it.
  private final ThreadLocal<Identity.Reader> readers;

  RelayTopology(Topics topics, Identity identity, TaskStates states, Consumer<String> log) {
    this.topics = topics;
    this.identity = identity;
    this.states = states;
    this.log = log;
    unreadableLog = new RateLimitedLog(log);
    readers = ThreadLocal.withInitial(identity::newReader);
  }

  Topology build() {
    StreamsBuilder builder = new StreamsBuilder().addStateStore(new TaskStore.Builder(states));
    Consumed<byte[], byte[]> input =
        Consumed.with(BYTES, BYTES)
            .withTimestampExtractor(
                (record, partitionTime) ->
                    record.timestamp() < 0 ? NO_TIMESTAMP : record.timestamp());
    KStream<Tag, byte[]> tagged =
        builder.stream(topics.from(), input).process(Read::new, Named.as("read"));
    if (!identity.isPartitioned()) {
      tagged = tagged.repartition(byKey());
    }
    KStream<byte[], byte[]> judged =
        tagged.process(Judge::new, Named.as("judge"), states.settings().name());
    addSink(judged, Fate.PASSED, topics.to());
    addSink(judged, Fate.DUPLICATE, topics.duplicates());
    addSink(judged, Fate.REJECTED, topics.rejects());
    return builder.build();
  }

  private static void addSink(KStream<byte[], byte[]> judged, Fate fate, @Nullable String topic) {
    if (topic != null) {
      judged.to(topic, Produced.with(BYTES, BYTES).withName(fate.name()));
    }
  }

  @SuppressWarnings("removal") // The partitioner's one abstract method is the deprecated one.
  private Repartitioned<Tag, byte[]> byKey() {
    return Repartitioned.with(Tag.serde(), BYTES)
        .withName(repartitionName())
        .withStreamPartitioner(
            (topic, tag, value, count) -> Optional.of(Set.of(partition(tag, count))));
  }

  private static int partition(Tag tag, int count) {
    boolean keyed = tag.reading().outcome() == Outcome.KEYED;
    int hash =
        keyed ? Hashing.murmur3_32_fixed().hashBytes(tag.reading().key()).asInt() : tag.home();
    return Math.floorMod(hash, count);
  }

  /** Named for the key, so that no tag is ever judged beside keys that were made another way. */
  private String repartitionName() {
    return "by-" + Hashing.murmur3_32_fixed().hashString(identity.definition(), UTF_8);
  }

  /** Refuses to leave behind the records that an earlier key's repartition topic may still hold. */
  void requireNoneStranded(String applicationId, Set<String> existingTopics) {
    Pattern any = Pattern.compile(Pattern.quote(applicationId) + "-by-\\p{XDigit}{8}-repartition");
    String own = applicationId + "-" + repartitionName() + "-repartition";
    for (String topic : existingTopics) {
      if (any.matcher(topic).matches() && !topic.equals(own)) {
        throw new RelayException(
            "application %s has run with another key or time, and records may wait in topic %s.%n"
                    .formatted(applicationId, topic)
                + "Let it catch up with the earlier options, stop it, and delete that topic.",
            null);
      }
    }
  }

  private final class Read extends ContextualProcessor<byte[], byte[], Tag, byte[]> {
    private final Sweeper sweeper = new Sweeper();

    @Override
    public void process(Record<byte[], byte[]> record) {
      Identity.Reader reader = readers.get();
      Reading reading = reader.read(record.key(), record.value(), record.timestamp());
      int home = 0;
      if (reading.outcome() != Outcome.KEYED) {
        RecordMetadata source = context().recordMetadata().orElseThrow();
        home = source.partition();
        mention(reading.outcome(), reader, record, source);
      }
      Record<Tag, byte[]> tagged = record.withKey(new Tag(reading, record.key(), home));
      boolean stamped = record.timestamp() != NO_TIMESTAMP;
      context().forward(stamped ? tagged : tagged.withTimestamp(context().currentSystemTimeMs()));
      sweeper.sweepAfter(record.value(), context());
    }

    private void mention(
        Outcome outcome,
        Identity.Reader reader,
        Record<byte[], byte[]> record,
        RecordMetadata source) {
      if (outcome == Outcome.UNREADABLE) {
        String fate = topics.rejects() == null ? "passes" : "goes to " + topics.rejects();
        unreadableLog.accept(where(source) + reader.problem() + "; the record " + fate);
      } else if (record.value() != null && !unkeyedMentioned.getAndSet(true)) {
        log.accept(where(source) + reader.problem() + "; such records pass, counted as unkeyed");
      }
    }

    private static String where(RecordMetadata source) {
      return source.topic() + "-" + source.partition() + ", offset " + source.offset() + ": ";
    }
  }

  @SuppressWarnings("NullAway.Init") // Kafka Streams calls init first.
  private final class Judge extends ContextualProcessor<Tag, byte[], byte[], byte[]> {
    private final Sweeper sweeper = new Sweeper();
    private Lineup<Record<Tag, byte[]>> lineup;

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
      super.init(context);
      lineup = Lineup.open(context, states.settings().name(), true, this::deliver);
    }

    @Override
    public void process(Record<Tag, byte[]> record) {
      lineup.add(record, record.key().reading());
      sweeper.sweepAfter(record.value(), context());
    }

    private void deliver(Record<Tag, byte[]> record, Fate fate) {
      if (fate != Fate.DUPLICATE || topics.duplicates() != null) {
        context().forward(record.withKey(record.key().kafkaKey()), fate.name());
      }
    }
  }
}
