package dev.unecho.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The life of a state that is kept in a directory: open, recover, resize, commit.
 *
 * <p>A live state works in its files, and its manifest says "not clean" for as long as it runs. A
 * staged state works on copies, which count only once {@link #save} has named them in the manifest.
 */
final class KeptState {
  private static final String JOURNAL = "journal";

  /**
   * Where and how a state is kept.
   *
   * @param path the directory
   * @param staged whether changes count only when they are saved
   * @param reset whether to disregard what is there
   * @param rule the rule, in words, which the stored one must equal
   */
  record Options(Path path, boolean staged, boolean reset, String rule) {
    /** The manifest of the state to go on from, if there is one. */
    @Nullable Manifest earlier(@Nullable Manifest committed) {
      if (committed == null || committed.stores().isEmpty() || reset) {
        return null;
      }
      if (!committed.rule().equals(rule)) {
        throw StateException.otherRule(
            "the state %s has the rule [%s], not [%s]; use that rule, or start afresh with --reset-state"
                .formatted(path, committed.rule(), rule));
      }
      return committed;
    }

    String warning(String cause) {
      return "the state %s has forgotten keys, because %s; records that may repeat them pass, and count as uncertain (--reset-state starts afresh)"
          .formatted(path, cause);
    }
  }

  private final Options options;
  private final StateDirectory directory;
  private final long seed;
  private final ArrivalClock clock;
  private final Stores stores;
  private final List<Memory> shards = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** What counts now, or null if that is not known. */
  private @Nullable Manifest committed;

  private KeptState(Options options, Settings settings, StateDirectory directory)
      throws IOException {
    this.options = options;
    this.directory = directory;
    committed = directory.readManifest();
    Manifest earlier = options.earlier(committed);
    seed = earlier == null ? ThreadLocalRandom.current().nextLong() : earlier.seed();
    clock = earlier == null ? ArrivalClock.start() : ArrivalClock.resume(earlier.clock());
    stores = new Stores(settings, seed, directory::newFolder);
  }

  static KeptState open(Options options, Settings settings) {
    try {
      StateDirectory directory = StateDirectory.lock(options.path());
      KeptState state = null;
      try {
        state = new KeptState(options, settings, directory);
        state.load();
        return state;
      } catch (IOException | RuntimeException e) {
        try (directory) {
          if (state != null) {
            state.shards.forEach(Memory::close);
            state.deleteUncommitted();
          }
        }
        throw e;
      }
    } catch (IOException e) {
      throw StateException.of("cannot open the state " + options.path(), e);
    }
  }

  Stores stores() {
    return stores;
  }

  ArrivalClock clock() {
    return clock;
  }

  List<Memory> shards() {
    return shards;
  }

  List<String> warnings() {
    return warnings;
  }

  /** Makes a staged state's stores, which must be closed, the ones that count. */
  void save() {
    try {
      commit(true);
    } catch (IOException e) {
      throw StateException.of("cannot save the state " + options.path(), e);
    }
  }

  /** Gives up the directory. The stores must be closed, with nothing left to undo. */
  void close() {
    try (directory) {
      if (options.staged()) {
        deleteUncommitted();
      } else {
        commit(true);
      }
    } catch (IOException e) {
      throw StateException.of("cannot save the state " + options.path(), e);
    }
  }

  boolean isStaged() {
    return options.staged();
  }

  private void load() throws IOException {
    int count = stores.shards();
    if (directory.isNew()) {
      // Stores without a manifest would look like damage, if this run were killed.
      commit(true);
    }
    deleteUncommitted();
    Manifest earlier = options.earlier(committed);
    List<Manifest.Kept> kept = earlier == null ? List.of() : earlier.stores();
    Geometry geometry =
        stores.geometryFor(kept.stream().mapToLong(k -> k.geometry().bytes()).sum());
    boolean fits = kept.size() == count && kept.stream().allMatch(k -> stores.suits(k.geometry()));
    if (earlier != null && fits) {
      for (Manifest.Kept store : kept) {
        shards.add(recover(earlier, store, false));
      }
    } else {
      for (int shard = 0; shard < count; shard++) {
        Store store = stores.create(geometry);
        shards.add(new Memory(stores, store, newJournal(store)));
      }
      inherit(earlier);
    }
    if (!options.staged()) {
      commit(false);
    }
  }

  /** Fills new stores with what the old ones hold, or with the knowledge that it is lost. */
  private void inherit(@Nullable Manifest earlier) throws IOException {
    if (earlier != null) {
      for (Manifest.Kept store : earlier.stores()) {
        try (Memory source = recover(earlier, store, true)) {
          Memory.copy(source.store(), shards.toArray(Memory[]::new));
        }
      }
      // The old stores are deleted at the next commit, so the new ones must outlast a power loss.
      syncStores();
    } else if (committed == null && !options.reset()) {
      warn("its manifest is missing or damaged");
      shards.forEach(s -> s.store().assumeForgotten(-Rule.MAX_TIME_MICROS, clock.nowMicros()));
    }
  }

  private Memory recover(Manifest manifest, Manifest.Kept kept, boolean forCopying)
      throws IOException {
    Path folder = directory.folder(kept);
    if (options.staged()) {
      Path copy = directory.newFolder();
      Folders.copy(folder, copy);
      folder = copy;
    }
    // Mapped files outlast a killed process as they were, but not a machine that lost power.
    boolean sameBoot = manifest.clock().isFromThisBoot();
    Journal journal =
        !manifest.clean() && sameBoot
            ? Journal.recover(folder.resolve(JOURNAL), stores.newBatch())
            : null;
    boolean trusted = manifest.clean() || journal != null;
    long fileBytes = Backing.fileBytes(folder);
    Backing backing = Backing.open(folder, kept.geometry());
    Store store = forCopying ? stores.unfiltered(backing) : stores.over(backing);
    if (!new Recovery(store, stores, clock.nowMicros()).run(trusted, forCopying)) {
      warn(
          manifest.clean() || sameBoot
              ? "its files are damaged"
              : "the machine stopped while it was open");
    } else if (Backing.fileBytes(folder) != fileBytes) {
      warnings.add(
          "the state " + options.path() + " had a damaged file, cut short; no key was lost");
    }
    var memory = new Memory(stores, store, journal != null ? journal : newJournal(store));
    memory.rollBack();
    return memory;
  }

  private Journal newJournal(Store store) throws IOException {
    return options.staged()
        ? Journal.inMemory()
        : Journal.create(folder(store).resolve(JOURNAL), stores.shards());
  }

  private void commit(boolean clean) throws IOException {
    if (clean) {
      syncStores();
    }
    List<Manifest.Kept> kept = new ArrayList<>();
    for (Memory shard : shards) {
      String name = folder(shard.store()).getFileName().toString();
      kept.add(new Manifest.Kept(name, shard.store().backing().geometry()));
    }
    var manifest = new Manifest(options.rule(), seed, kept, clean, clock.reading());
    // Until the write is known to have worked or failed, no store may be taken for a leftover.
    committed = null;
    directory.commit(manifest);
    committed = manifest;
    for (Manifest.Kept store : clean ? kept : List.<Manifest.Kept>of()) {
      Files.deleteIfExists(directory.folder(store).resolve(JOURNAL));
    }
  }

  private void syncStores() throws IOException {
    for (Memory shard : shards) {
      Folders.syncAll(folder(shard.store()));
    }
  }

  private void deleteUncommitted() throws IOException {
    if (committed != null) {
      directory.keepOnly(committed.stores());
    }
  }

  private void warn(String cause) {
    String warning = options.warning(cause);
    if (!warnings.contains(warning)) {
      warnings.add(warning);
    }
  }

  private static Path folder(Store store) {
    return Objects.requireNonNull(store.backing().directory());
  }
}
