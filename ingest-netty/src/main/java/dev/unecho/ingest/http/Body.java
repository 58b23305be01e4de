package dev.unecho.ingest.http;

import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;

import com.google.common.io.ByteSource;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, to be read once. One event loop owns it.
 *
 * <p>It is a queue of small blocks, each paid for when its first byte comes, so a large body is
 * never copied to grow.
 */
public final class Body {
  /** The most that a body may hold, before and after inflating. */
  static final int LIMIT_BYTES = 64 << 20;

  private static final int FIRST_BLOCK_BYTES = 4 << 10;
  private static final int BLOCK_BYTES = 128 << 10;

  private final BodyRoom room;
  private final long announcedBytes;
  private final Deque<ByteBuffer> blocks = new ArrayDeque<>(4);
  private int size;

  /** An empty body, of which so many bytes are announced, or 0 if that is unknown. */
  Body(BodyRoom room, long announcedBytes) throws Refusal {
    this.room = room;
    this.announcedBytes = announcedBytes;
    if (announcedBytes > LIMIT_BYTES) {
      throw tooLarge();
    }
  }

  /** How many bytes it had before any were read. */
  int size() {
    return size;
  }

  /** The block that holds the next bytes, to be read in place, or null at the end. */
  @Nullable ByteBuffer block() {
    while (!blocks.isEmpty() && !blocks.getFirst().hasRemaining()) {
      room.reuse(blocks.removeFirst().capacity());
    }
    return blocks.peekFirst();
  }

  /** The remaining bytes as a stream. */
  public InputStream stream() {
    return new Blocks();
  }

  /** The remaining bytes, to be read any number of times. It keeps them all from being freed. */
  public ByteSource preview() {
    return ByteSource.concat(blocks.stream().map(Body::unread).toList());
  }

  private static ByteSource unread(ByteBuffer block) {
    int start = block.arrayOffset() + block.position();
    return ByteSource.wrap(block.array()).slice(start, block.remaining());
  }

  void append(ByteBuf bytes) throws Refusal {
    if (bytes.readableBytes() > LIMIT_BYTES - size) {
      throw tooLarge();
    }
    while (bytes.isReadable()) {
      ByteBuffer block = blockWithRoom();
      int count = Math.min(bytes.readableBytes(), block.capacity() - block.limit());
      bytes.readBytes(block.array(), block.arrayOffset() + block.limit(), count);
      extend(block, count);
    }
  }

  /** Appends a stream until it ends or the room has to be waited for, and says whether it ended. */
  boolean append(InputStream decoded) throws IOException, Refusal {
    while (!room.isWaiting()) {
      ByteBuffer block = blockWithRoom();
      int free = block.capacity() - block.limit();
      int count = decoded.read(block.array(), block.arrayOffset() + block.limit(), free);
      if (count < 0) {
        return true;
      }
      extend(block, count);
      if (size > LIMIT_BYTES) {
        throw tooLarge();
      }
    }
    return false;
  }

  /** Lets go of the bytes that were not read. */
  void discard() {
    while (!blocks.isEmpty()) {
      room.reuse(blocks.removeFirst().capacity());
    }
  }

  private ByteBuffer blockWithRoom() throws Refusal {
    ByteBuffer last = blocks.peekLast();
    if (last != null && last.limit() < last.capacity()) {
      return last;
    }
    long wanted = announcedBytes > size ? announcedBytes - size : Math.max(size, FIRST_BLOCK_BYTES);
    int capacity = (int) Math.min(wanted, BLOCK_BYTES);
    room.take(capacity);
    ByteBuffer block = ByteBuffer.allocate(capacity).limit(0);
    blocks.addLast(block);
    return block;
  }

  private void extend(ByteBuffer block, int count) {
    block.limit(block.limit() + count);
    size += count;
  }

  static Refusal tooLarge() {
    return new Refusal(
        REQUEST_ENTITY_TOO_LARGE, "the body is over 64 MiB, inflated; send smaller batches");
  }

  private final class Blocks extends InputStream {
    @Override
    public int read() {
      ByteBuffer block = block();
      return block == null ? -1 : Byte.toUnsignedInt(block.get());
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      ByteBuffer block = block();
      if (block == null) {
        return length == 0 ? 0 : -1;
      }
      int count = Math.min(length, block.remaining());
      block.get(target, offset, count);
      return count;
    }

    /** A gzip stream looks for a further member only if this says that there is more. */
    @Override
    public int available() {
      ByteBuffer block = block();
      return block == null ? 0 : block.remaining();
    }
  }
}
