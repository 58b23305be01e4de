package dev.unecho.engine;

/** Which page a bucket has, and how much of it is taken. The store's thread owns it. */
final class Bucket {
  private final int pageBytes;
  private long handle = Page.NONE;
  private int page;
  private int entries;
  private int end;

  Bucket(int pageBytes) {
    this.pageBytes = pageBytes;
    clear();
  }

  /** Takes a page whose directory is empty, and whose entries end at an offset. */
  void adopt(int page, long handle, int end) {
    this.page = page;
    this.handle = handle;
    this.end = end;
    entries = 0;
  }

  void clear() {
    handle = Page.NONE;
    end = pageBytes;
  }

  boolean isEmpty() {
    return handle == Page.NONE;
  }

  long handle() {
    return handle;
  }

  /** The page's number, which is its key in the map and the ledger. */
  int page() {
    return page;
  }

  int entries() {
    return entries;
  }

  long firstEntry() {
    return Page.firstEntry(handle);
  }

  /** The address just after the last entry. */
  long end() {
    return Page.address(handle) + end;
  }

  boolean holds(long entry) {
    return !isEmpty() && firstEntry() <= entry && entry < end();
  }

  /** An empty bucket has no room. */
  boolean hasRoom(int entryBytes) {
    return Page.holds(pageBytes, Page.groups(handle), entries + 1, end + entryBytes);
  }

  /** Makes room at the end, and returns its address. It must be written before it is read. */
  long reserve(long homeGroup, long place, int entryBytes) {
    assert hasRoom(entryBytes);
    long entry = end();
    index(homeGroup, place, end);
    end += entryBytes;
    return entry;
  }

  /** Enters an entry in the directory. */
  void index(long homeGroup, long place, int offset) {
    entries++;
    Page.index(handle, homeGroup, place, offset);
  }
}
