package dev.unecho.engine;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells duplicates from the records that pass, by key and time, in bounded memory off the heap.
 *
 * <pre>{@code
 * try (var seen = Deduplicator.builder().window(Duration.ofSeconds(10)).memory(64 << 20).build()) {
 *   if (seen.judge(event.id()).passes()) {
 *     send(event);
 *   }
 * }
 * }</pre>
 *
 * <p>Unless it is {@linkplain Builder#approximate approximate}, a record is a duplicate only if its
 * key has been compared with a remembered one. When memory is full the oldest keys are forgotten,
 * and a pass that this puts in doubt is {@link Verdict#UNCERTAIN}.
 *
 * <p>One thread at a time owns a deduplicator, except where a method says otherwise. To use
 * several, give each its own of the {@link #shards}.
 */
public final class Deduplicator implements AutoCloseable {
  private final Rule rule;
  private final State state;
  private final List<State.Part> shards;
  private final ArrivalClock clock;
  private final KeyBatch single;
  private boolean closed;

  private Deduplicator(Rule rule, State state) {
    this.rule = rule;
    this.state = state;
    shards = List.copyOf(state.shards());
    clock = state.clock();
    single = state.newBatch();
  }

  /** Starts from fixed mode on arrival time, with no limit on the window or the memory. */
  public static Builder builder() {
    return new Builder();
  }

  /** Judges a key, {@linkplain TextKeys#bytesOf as UTF-8}, that arrives now. */
  public Verdict judge(String key) {
    return judge(TextKeys.bytesOf(key));
  }

  /** Judges a key that arrives now. */
  public Verdict judge(byte[] key) {
    return judge(key, 0, key.length, now());
  }

  /** Judges a key at a time. On arrival time, an earlier time than the last counts as that one. */
  public Verdict judge(byte[] key, int offset, int length, long timeMicros) {
    shardOf(key, offset, length, timeMicros).judgeAlone(single, 0);
    return single.verdict(0);
  }

  /** Judges the keys of a batch in order, and leaves the verdicts in it. */
  public void judge(KeyBatch batch) {
    for (int shard = 0; shard < shards.size(); shard++) {
      shards.get(shard).judge(batch);
    }
  }

  /** Makes an empty batch. Any thread may call this. */
  public KeyBatch newBatch() {
    return state.newBatch();
  }

  /**
   * Arrival time, in microseconds. It starts from the wall clock, but no step of that clock moves
   * it. Any thread may call this.
   */
  public long now() {
    return clock.nowMicros();
  }

  /** The rule. Any thread may call this. */
  public Rule rule() {
    return rule;
  }

  /** The shards, for a thread each, and for judging that can be undone. */
  public List<Shard> shards() {
    return List.copyOf(shards);
  }

  /** What all shards hold and have done. */
  public Usage usage() {
    return shards.stream().map(Shard::usage).reduce(Usage::plus).orElseThrow();
  }

  /** What was found to be lost when the state was opened, in sentences for the user. */
  public List<String> warnings() {
    return List.copyOf(state.warnings());
  }

  /** Remembers a record that was judged earlier, as when a log of them is replayed. */
  public void restore(byte[] key, int offset, int length, long timeMicros, boolean passed) {
    shardOf(key, offset, length, timeMicros).restore(single, 0, passed);
  }

  /** Says that records of these times may be missing, so that passes near them are uncertain. */
  public void assumeForgotten(long fromMicros, long toMicros) {
    if (fromMicros > toMicros) {
      throw new IllegalArgumentException("the forgotten times end before they start");
    }
    shards.forEach(shard -> shard.assumeForgotten(fromMicros, toMicros));
  }

  /**
   * Moves to a new bound on memory. Old and new are both held while the keys are copied, and what
   * does not fit is forgotten. A kept state is resized by opening it with another bound.
   */
  public void resize(long bytes) {
    state.resize(bytes);
  }

  /** Commits a {@linkplain Builder#stagedState staged state}. Nothing more can be judged. */
  public void save() {
    if (!state.isStaged() || closed) {
      throw new IllegalStateException("only an open, staged state can be saved");
    }
    state.save();
  }

  /** Undoes what is tentative, keeps a live state, and frees the memory. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      state.close();
    }
  }

  private State.Part shardOf(byte[] key, int offset, int length, long timeMicros) {
    single.clear();
    single.add(key, offset, length, timeMicros);
    return shards.get(shards.size() == 1 ? 0 : single.shard(0, shards.size()));
  }

  /** Gathers a rule, a bound on memory, and where to keep the state. */
  public static final class Builder {
    private static final long DEFAULT_LIVE_BYTES = 1L << 30;

    private Mode mode = Mode.FIXED;
    private long windowMicros = Rule.NO_LIMIT;
    private long maxSilenceMicros = Rule.NO_LIMIT;
    private boolean eventTime;
    private long memoryBytes = Settings.UNBOUNDED;
    private boolean startSmall;
    private @Nullable Double approximateRate;
    private DoubleSupplier progress = () -> 0;
    private int shards = 1;
    private FilterKind filter = FilterKind.INTERLEAVED;
    private int filterBits = Settings.DEFAULT_FILTER_BITS;
    private @Nullable Path directory;
    private boolean staged;
    private boolean reset;
    private String keyDefinition = "";

    private Builder() {}

    /** Sets the mode, the window, the silence and the kind of time at once. */
    public Builder rule(Rule rule) {
      mode = rule.mode();
      windowMicros = rule.windowMicros();
      maxSilenceMicros = rule.maxSilenceMicros();
      eventTime = rule.eventTime();
      return this;
    }

    /** How near in time an earlier record must lie. */
    public Builder window(Duration window) {
      windowMicros = TimeUnit.MICROSECONDS.convert(window);
      return this;
    }

    /** Which earlier records count. */
    public Builder mode(Mode mode) {
      this.mode = mode;
      return this;
    }

    /** In inactivity mode, lets a continuing repeat show again after this long. */
    public Builder maxSilence(Duration maxSilence) {
      maxSilenceMicros = TimeUnit.MICROSECONDS.convert(maxSilence);
      return this;
    }

    /** Says that records bring their own times, which may come in any order. */
    public Builder eventTime() {
      eventTime = true;
      return this;
    }

    /**
     * The most that the state may take, filters included: at least 64 KiB for each shard. Without
     * it the state grows as far as it needs, onto disk; but a live {@link #state} takes 1 GiB.
     */
    public Builder memory(long bytes) {
      memoryBytes = bytes;
      return this;
    }

    /** Starts quickly, in a few MiB, and takes the full {@link #memory} only when that is full. */
    public Builder startSmall() {
      startSmall = true;
      return this;
    }

    /**
     * Keeps filters and no keys: some 20 bits a key at a rate of 0.001. At most this share of
     * unique records is dropped, and a key may count for up to a seventh of the window too long. It
     * needs arrival time, and takes all its {@link #memory} at once: by default 256 MiB.
     */
    public Builder approximate(double rate) {
      approximateRate = rate;
      return this;
    }

    /**
     * Tells a growing state what share of the input has been read, from 0 (unknown) to 1, so that
     * it can grow to its final size in one step. Any shard's thread may ask.
     */
    public Builder progress(DoubleSupplier shareRead) {
      progress = shareRead;
      return this;
    }

    /** Divides the keys and the memory, so that several threads can judge. */
    public Builder shards(int shards) {
      this.shards = shards;
      return this;
    }

    /** The kind of filter in front of the pages. */
    public Builder filter(FilterKind filter) {
      this.filter = filter;
      return this;
    }

    /** The filter's bits for each key of a UUID's size: 16 unless set, and 0 for no filter. */
    public Builder filterBits(int bits) {
      filterBits = bits;
      return this;
    }

    /** Keeps the state in a directory as it changes, so that it outlasts even a killed process. */
    public Builder state(Path directory) {
      this.directory = directory;
      staged = false;
      return this;
    }

    /** Works on a copy of the state in a directory, which only {@link #save} puts in its place. */
    public Builder stagedState(Path directory) {
      this.directory = directory;
      staged = true;
      return this;
    }

    /** Says how keys and times are made. A state opens only under the same words and rule. */
    public Builder keyDefinition(String keyDefinition) {
      this.keyDefinition = keyDefinition;
      return this;
    }

    /** Starts afresh, whatever the directory holds. */
    public Builder resetState() {
      reset = true;
      return this;
    }

    /**
     * Builds the deduplicator.
     *
     * @throws IllegalArgumentException if a setting is out of range
     * @throws IllegalStateException if the JVM lacks a flag; the message lists them
     * @throws StateException if the state cannot be opened
     */
    public Deduplicator build() {
      JvmAccess.check();
      var rule = new Rule(mode, windowMicros, maxSilenceMicros, eventTime);
      var settings = new Settings(rule, bytes(), startSmall, shards, filter, filterBits, progress);
      if (approximateRate == null) {
        return new Deduplicator(rule, ExactState.open(settings, kept(rule.words())));
      }
      var approximation = new Approximation(rule, approximateRate);
      var size = ApproximateSize.of(settings);
      KeptState.Options kept = kept(rule.words() + " " + approximation.words(size));
      return new Deduplicator(rule, ApproximateState.open(approximation, size, kept));
    }

    private long bytes() {
      if (memoryBytes != Settings.UNBOUNDED) {
        return memoryBytes;
      }
      if (approximateRate != null) {
        return Approximation.DEFAULT_BYTES;
      }
      return directory != null && !staged ? DEFAULT_LIVE_BYTES : memoryBytes;
    }

    private KeptState.@Nullable Options kept(String ruleWords) {
      String words = (ruleWords + " " + keyDefinition).strip();
      return directory == null ? null : new KeptState.Options(directory, staged, reset, words);
    }
  }
}
