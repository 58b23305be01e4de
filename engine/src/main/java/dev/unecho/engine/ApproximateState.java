package dev.unecho.engine;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The shards of approximate mode. The filters always work in memory. A kept state is a {@link
 * Snapshot} of them, read at the start and written at the end.
 *
 * <p>While a live state is open, its manifest is not clean and names no files. So after a kill it
 * remembers nothing, says so, and counts passes as uncertain for one window.
 */
final class ApproximateState implements State {
  /** The manifest has a geometry for each store, and a snapshot has no pages. */
  private static final Geometry NO_PAGES = new Geometry(0, 0, 0);

  private final List<ApproximateShard> shards = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final long seed;
  private final Hasher64 hasher;
  private final ArrivalClock clock;
  private final @Nullable Home home;
  private boolean shardsClosed;

  private record Home(KeptState.Options options, StateDirectory directory) {}

  private ApproximateState(@Nullable Manifest earlier, @Nullable Home home) {
    this.home = home;
    seed = earlier == null ? ThreadLocalRandom.current().nextLong() : earlier.seed();
    clock = earlier == null ? ArrivalClock.start() : ArrivalClock.resume(earlier.clock());
    hasher = Hashing.komihash5_0(seed);
  }

  static State open(
      Approximation approximation, ApproximateSize size, KeptState.@Nullable Options options) {
    if (options == null) {
      return new ApproximateState(null, null).withShards(approximation, size);
    }
    try {
      StateDirectory directory = StateDirectory.lock(options.path());
      try {
        return load(approximation, size, options, directory);
      } catch (IOException | RuntimeException e) {
        try (directory) {
          throw e;
        }
      }
    } catch (IOException e) {
      throw StateException.of("cannot open the state " + options.path(), e);
    }
  }

  private static State load(
      Approximation approximation,
      ApproximateSize asked,
      KeptState.Options options,
      StateDirectory directory)
      throws IOException {
    Manifest committed = directory.readManifest();
    ApproximateSize kept = committed == null ? asked : asked.unlessNotedIn(committed.rule());
    Manifest earlier = kept.writtenInto(options).earlier(committed);
    boolean goesOn =
        earlier != null && earlier.clean() && kept.memoryBytes() <= asked.memoryBytes();
    ApproximateSize size = goesOn ? kept : asked;
    var home = new Home(size.writtenInto(options), directory);
    var state = new ApproximateState(earlier, home).withShards(approximation, size);
    try {
      if (earlier != null && goesOn) {
        state.readSnapshots(home, earlier);
        state.noteSize(home, size, asked);
      } else if (earlier != null) {
        state.loseAll(
            home,
            earlier.clean()
                ? "an approximate filter cannot be copied into less memory"
                : "approximate mode saves only when it stops cleanly");
      } else if (home.directory.isNew()) {
        // Snapshots without a manifest would look like damage, if this run were killed saving them.
        home.directory.commit(state.manifest(home, List.of(), true));
      } else if (committed == null && !home.options.reset()) {
        state.loseAll(home, "its manifest is missing or damaged");
      }
      if (!home.options.staged()) {
        home.directory.commit(state.manifest(home, state.newFolders(home), false));
      }
      return state;
    } catch (IOException | RuntimeException e) {
      state.closeShards();
      throw e;
    }
  }

  private ApproximateState withShards(Approximation approximation, ApproximateSize size) {
    try {
      for (int shard = 0; shard < size.shards(); shard++) {
        shards.add(
            new ApproximateShard(
                new Round(shard, size.shards(), hasher),
                approximation.recentKeys(size.memoryBytes() / size.shards())));
      }
      return this;
    } catch (OutOfMemoryError e) {
      closeShards();
      throw StateException.of("no room for " + (size.memoryBytes() >> 20) + " MiB of state", e);
    }
  }

  @Override
  public List<ApproximateShard> shards() {
    return shards;
  }

  @Override
  public KeyBatch newBatch() {
    return new KeyBatch(hasher);
  }

  @Override
  public ArrivalClock clock() {
    return clock;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public void resize(long bytes) {
    throw new IllegalStateException("approximate mode keeps no keys, so it cannot be resized");
  }

  @Override
  public boolean isStaged() {
    return home != null && home.options.staged();
  }

  @Override
  public void save() {
    try {
      if (home != null && !shardsClosed) {
        writeSnapshots(home);
      }
    } finally {
      closeShards();
    }
  }

  @Override
  public void close() {
    if (home == null) {
      closeShards();
      return;
    }
    StateDirectory directory = home.directory;
    try (directory) {
      if (isStaged()) {
        closeShards();
      } else {
        save();
      }
    } catch (IOException e) {
      throw StateException.of("cannot close the state " + home.options.path(), e);
    }
  }

  private void readSnapshots(Home home, Manifest earlier) throws IOException {
    for (int i = 0; i < shards.size(); i++) {
      ApproximateShard shard = shards.get(i);
      if (!Snapshot.read(home.directory.folder(earlier.stores().get(i)), shard.filters())) {
        lose(home, shard, "its files are damaged");
      }
    }
  }

  private void noteSize(Home home, ApproximateSize size, ApproximateSize asked) {
    if (!size.equals(asked)) {
      warnings.add(
          "the state %s keeps its keys and its size [%s], since an approximate filter cannot be resized; --reset-state starts afresh with [%s]"
              .formatted(home.options.path(), size.words(), asked.words()));
    }
  }

  private void loseAll(Home home, String cause) {
    shards.forEach(shard -> lose(home, shard, cause));
  }

  private void lose(Home home, ApproximateShard shard, String cause) {
    shard.assumeForgotten(-Rule.MAX_TIME_MICROS, clock.nowMicros());
    if (warnings.isEmpty()) {
      warnings.add(home.options.warning(cause));
    }
  }

  private void writeSnapshots(Home home) {
    List<Manifest.Kept> folders = newFolders(home);
    try {
      for (int i = 0; i < shards.size(); i++) {
        shards.get(i).rollBack();
        Snapshot.write(home.directory.folder(folders.get(i)), shards.get(i).filters());
      }
      home.directory.commit(manifest(home, folders, true));
    } catch (IOException e) {
      throw StateException.of("cannot save the state " + home.options.path(), e);
    }
  }

  private List<Manifest.Kept> newFolders(Home home) {
    return shards.stream()
        .map(shard -> home.directory.newFolder().getFileName())
        .map(Path::toString)
        .map(name -> new Manifest.Kept(name, NO_PAGES))
        .toList();
  }

  private Manifest manifest(Home home, List<Manifest.Kept> folders, boolean clean) {
    return new Manifest(home.options.rule(), seed, folders, clean, clock.reading());
  }

  private void closeShards() {
    shardsClosed = true;
    shards.forEach(ApproximateShard::close);
  }
}
