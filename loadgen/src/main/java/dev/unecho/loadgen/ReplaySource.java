package dev.unecho.loadgen;

import dev.unecho.loadgen.workload.Trace;
import dev.unecho.records.Input;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** The lines of a user's file, without the blank ones. Equal lines go down the same connection. */
final class ReplaySource extends EventSource {
  private static final long LARGEST_FILE_BYTES = 1 << 30;

  private final Trace trace;
  private boolean sent;

  ReplaySource(Input input) throws IOException {
    if (input.size() > LARGEST_FILE_BYTES) {
      throw new IOException(input.name() + " holds over 1 GiB. Replay a part of it.");
    }
    trace = new Trace(input, LARGEST_FILE_BYTES);
    if (trace.size() == 0) {
      throw new IOException(input.name() + " has no lines to replay.");
    }
  }

  @Override
  List<EventStream> open(int connections, boolean bareKeys) {
    // Which fields of a record make its key is the server's secret.
    boolean checkable = bareKeys && !sent;
    sent = true;
    List<IntStream.Builder> shares =
        IntStream.range(0, connections).mapToObj(i -> IntStream.builder()).toList();
    for (int tick = 0; tick < trace.size(); tick++) {
      int key = (int) trace.keyAt(tick);
      shares.get(key % connections).add(key);
    }
    return shares.stream()
        .<EventStream>map(
            share -> new Stream(trace, share.build().toArray(), connections, bareKeys, checkable))
        .toList();
  }

  @SuppressWarnings("ArrayRecordComponent") // Streams are never compared.
  private record Stream(
      Trace trace, int[] share, int connections, boolean bareKeys, boolean isCheckable)
      implements EventStream {
    @Override
    public long size() {
      return share.length;
    }

    @Override
    public long keyAt(long index) {
      return share[(int) index] / connections;
    }

    @Override
    public long reach() {
      return trace.size();
    }

    @Override
    public int length(long index) {
      return trace.length(share[(int) index]) + (bareKeys ? 0 : 1);
    }

    @Override
    public void write(long index, RequestBuffer out) {
      int key = share[(int) index];
      int offset = out.claim(trace.length(key));
      trace.write(key, out.bytes(), offset);
      if (!bareKeys) {
        out.append('\n');
      }
    }
  }
}
