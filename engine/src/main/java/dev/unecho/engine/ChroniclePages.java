package dev.unecho.engine;

import dev.unecho.filters.OffHeap;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.hash.Data;
import net.openhft.chronicle.hash.impl.SizePrefixedBlob;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.ChronicleMapBuilder;
import net.openhft.chronicle.map.VanillaChronicleMap;
import org.agrona.BitUtil;

/**
 * Pages as the values of a Chronicle Map, from page number to page.
 *
 * <p>A query costs as much as ten whole verdicts, so each page is asked for once, and then read and
 * written at its address. Chronicle's contract does not promise that an address lasts. It does last
 * here, where values have one size, none is ever removed, and the map has one owner; a test pins
 * that. Writing in place would spoil Chronicle's checksums, so the {@link Ledger} keeps its own.
 */
final class ChroniclePages implements PageSource {
  private static final int MAX_HEADER_BYTES = 64 << 10;

  static {
    setUnlessSet("chronicle.analytics.disable", "true");
    setUnlessSet("chronicle.announcer.disable", "true");
    // Else Chronicle takes JVM-wide settings from a file in the working directory, or its parent.
    setUnlessSet("system.properties", "dev/unecho/engine/chronicle.properties");
  }

  private final ChronicleMap<Integer, byte[]> map;
  private final int pageBytes;
  private final long[] addresses;

  private ChroniclePages(ChronicleMap<Integer, byte[]> map, Geometry geometry) {
    this.map = map;
    pageBytes = geometry.pageBytes();
    addresses = new long[geometry.pages()];
  }

  static ChroniclePages inMemory(Geometry geometry) {
    ChronicleMap<Integer, byte[]> map = builder(geometry).create();
    OffHeap.preferHugePages(
        ((VanillaChronicleMap<?, ?, ?>) map).bsAddress(), map.offHeapMemoryUsed());
    return new ChroniclePages(map, geometry);
  }

  static ChroniclePages create(Path file, Geometry geometry) throws IOException {
    Files.deleteIfExists(file);
    return new ChroniclePages(builder(geometry).createPersistedTo(file.toFile()), geometry);
  }

  /**
   * Opens a file in any condition. One that is beyond repair is replaced, and its pages then fail
   * their checksums like any other damage.
   */
  static ChroniclePages recover(Path file, Geometry geometry) throws IOException {
    if (Files.notExists(file) || !markReady(file)) {
      return create(file, geometry);
    }
    try {
      return new ChroniclePages(
          builder(geometry).recoverPersistedTo(file.toFile(), false, corruption -> {}), geometry);
    } catch (RuntimeException | AssertionError beyondRepair) {
      return create(file, geometry);
    }
  }

  @Override
  public long address(int page) {
    if (addresses[page] == 0) {
      addresses[page] = findOrAdd(page);
    }
    return addresses[page];
  }

  @Override
  public void evict(int page) {
    if (map.file() != null) {
      OffHeap.evictMapped(address(page), pageBytes);
    }
  }

  @Override
  public void close() {
    map.close();
  }

  long findOrAdd(int page) {
    try (var query = map.queryContext(page)) {
      query.updateLock().lock();
      if (query.entry() == null) {
        query.insert(query.absentEntry(), query.absentEntry().defaultValue());
      }
      Data<byte[]> value = query.entry().value();
      return value.bytes().addressForRead(value.offset());
    }
  }

  /**
   * Clears the mark that a killed recovery leaves in the header, over which the next one would wait
   * for a minute. Returns whether the header's size is believable.
   */
  private static boolean markReady(Path file) throws IOException {
    try (var access = new RandomAccessFile(file.toFile(), "rw")) {
      if (access.length() < SizePrefixedBlob.SELF_BOOTSTRAPPING_HEADER_OFFSET) {
        return false;
      }
      access.seek(SizePrefixedBlob.SIZE_WORD_OFFSET);
      int size = SizePrefixedBlob.extractSize(Integer.reverseBytes(access.readInt()));
      access.seek(SizePrefixedBlob.SIZE_WORD_OFFSET);
      access.writeInt(Integer.reverseBytes(size));
      return size > 0 && size < Math.min(MAX_HEADER_BYTES, access.length());
    }
  }

  private static ChronicleMapBuilder<Integer, byte[]> builder(Geometry geometry) {
    return ChronicleMap.of(Integer.class, byte[].class)
        .name("unecho-pages")
        .constantValueSizeBySample(new byte[geometry.pageBytes()])
        .entryAndValueOffsetAlignment(BitUtil.CACHE_LINE_LENGTH)
        .entries(geometry.pages())
        .actualSegments(1)
        .entriesPerSegment(geometry.pages())
        .checksumEntries(false)
        .skipCloseOnExitHook(true);
  }

  private static void setUnlessSet(String property, String value) {
    System.getProperties().putIfAbsent(property, value);
  }
}
