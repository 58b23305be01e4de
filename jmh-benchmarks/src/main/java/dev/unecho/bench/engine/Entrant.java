package dev.unecho.bench.engine;

import dev.unecho.bench.harness.Role;
import java.util.Locale;

/** The contenders. To add one, write a {@link Contender} and name it here. */
public enum Entrant {
  UNECHO("Unecho, batches", Role.UNECHO, Habit.OFF_HEAP),
  UNECHO_SINGLE("Unecho, single keys", Role.UNECHO, Habit.OFF_HEAP),
  UNECHO_UNFILTERED("Unecho's pages alone, no filter", Role.REFERENCE, Habit.OFF_HEAP),
  CAFFEINE("Caffeine", Role.PEER, Habit.ON_HEAP),
  HASH_MAPS("Two rotating HashMaps", Role.PEER, Habit.ON_HEAP),
  CHRONICLE("Chronicle Map, an entry per key", Role.PEER, Habit.OFF_HEAP),
  GUAVA_CHRONICLE("Guava filters, then Chronicle Map", Role.PEER, Habit.SLOW),
  ROCKSDB("RocksDB", Role.PEER, Habit.SLOW),
  FLAT_INDEX("Flat off-heap index, no filter", Role.REFERENCE, Habit.OFF_HEAP);

  /** What a contender needs from the harness. */
  enum Habit {
    OFF_HEAP,

    /** A heap several times its data. */
    ON_HEAP,

    /** A smaller window, to end in good time. */
    SLOW
  }

  final String label;
  final Role role;
  final Habit habit;

  Entrant(String label, Role role, Habit habit) {
    this.label = label;
    this.role = role;
    this.habit = habit;
  }

  Contender enter(Job job) {
    return switch (this) {
      case UNECHO -> new UnechoBatches(UnechoBatches.sizedFor(job).build());
      case UNECHO_SINGLE -> new UnechoSingleKeys(UnechoBatches.sizedFor(job).build());
      case UNECHO_UNFILTERED ->
          new UnechoBatches(UnechoBatches.sizedFor(job).filterBits(0).build());
      case CAFFEINE -> new CaffeineCache(job);
      case HASH_MAPS -> new RotatingHashMaps(job);
      case CHRONICLE -> new ChronicleEntries(job);
      case GUAVA_CHRONICLE -> new FilteredChronicleEntries(job);
      case ROCKSDB -> new RocksStore(job);
      case FLAT_INDEX -> new FlatIndex(job);
    };
  }

  /** Whether it is Unecho at its best or one of its nearest rivals, and so worth more cases. */
  boolean isMain() {
    return this == UNECHO || habit == Habit.ON_HEAP;
  }

  /** The last part of a case's name. */
  String caseName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
