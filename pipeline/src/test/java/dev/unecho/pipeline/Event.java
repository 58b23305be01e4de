package dev.unecho.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A record for tests, which its serial number tells from its duplicates, and the rule's model. */
record Event(int serial, String key, long micros) {
  static final long WINDOW_MICROS = 100;

  static Rule rule(Mode mode) {
    return new Rule(mode, WINDOW_MICROS, Rule.NO_LIMIT, true);
  }

  /** Events whose times drift forward, each up to {@code disorderMicros} out of place. */
  static List<Event> random(Random random, int count, int keys, int disorderMicros) {
    List<Event> events = new ArrayList<>();
    for (int serial = 0; serial < count; serial++) {
      long micros = serial + random.nextInt(disorderMicros + 1);
      events.add(new Event(serial, "k" + random.nextInt(keys), micros));
    }
    return events;
  }

  /** The events that pass, straight from the definition. */
  static List<Event> passing(List<Event> events, Rule rule) {
    Map<String, List<Long>> counted = new HashMap<>();
    Map<String, List<Long>> passes = new HashMap<>();
    List<Event> passed = new ArrayList<>();
    for (Event event : events) {
      List<Long> times = counted.computeIfAbsent(event.key, key -> new ArrayList<>());
      List<Long> passTimes = passes.computeIfAbsent(event.key, key -> new ArrayList<>());
      boolean duplicate =
          event.isNear(times, rule.windowMicros())
              && event.isNear(passTimes, rule.maxSilenceMicros());
      if (!duplicate) {
        passed.add(event);
        passTimes.add(event.micros);
      }
      if (!duplicate || rule.mode() == Mode.INACTIVITY) {
        times.add(event.micros);
      }
    }
    return passed;
  }

  private boolean isNear(List<Long> times, long radiusMicros) {
    return times.stream().anyMatch(time -> Math.abs(time - micros) <= radiusMicros);
  }

  static Event parse(String line) {
    String[] parts = line.split(" ");
    return new Event(Integer.parseInt(parts[0]), parts[1], Long.parseLong(parts[2]));
  }

  static Batch batchOf(Pipeline pipeline, List<Event> events) {
    Batch batch = pipeline.newBatch();
    for (Event event : events) {
      byte[] line = (event.serial + " " + event.key + " " + event.micros + "\n").getBytes(UTF_8);
      byte[] key = event.key.getBytes(UTF_8);
      batch.add(line, 0, line.length, key, 0, key.length, event.micros);
    }
    return batch;
  }

  /** Publishes in batches of random sizes, and drains. Returns the sum of the receipts. */
  static Receipt publishAll(Pipeline pipeline, List<Event> events, Random random, int maxBatch)
      throws InterruptedException {
    Receipt[] sum = {new Receipt(Stats.NONE, 0)};
    for (int from = 0; from < events.size(); ) {
      int to = Math.min(events.size(), from + random.nextInt(maxBatch + 1));
      pipeline.publish(
          batchOf(pipeline, events.subList(from, to)),
          one ->
              sum[0] =
                  new Receipt(
                      sum[0].stats().plus(one.stats()), sum[0].undelivered() + one.undelivered()));
      from = to;
    }
    if (!pipeline.drain(Shelf.PATIENCE)) {
      throw new AssertionError("the pipeline did not drain", pipeline.failure());
    }
    return sum[0];
  }
}
