package dev.unecho.filters;

import static dev.unecho.filters.BucketFilter.BUCKETS;

/** One partition of a {@link BucketFilter}, with a generation in each bucket. */
final class BucketRing implements Generations {
  /** Each bucket of an {@link InterleavedBloomFilter} is a filter with blocks of one word. */
  static final BloomModel INTERLEAVED =
      (bitsPerKey, fill) -> {
        int probes = InterleavedBloomFilter.probes(bitsPerKey);
        return BloomModel.overBlocks(
            Long.SIZE * fill / bitsPerKey, keys -> rateOfWord(keys * probes, probes));
      };

  private final BucketFilter buckets;

  private BucketRing(BucketFilter buckets) {
    this.buckets = buckets;
  }

  static WindowFilter interleaved(long window, double rate) {
    long period = Rotation.period(window, BUCKETS);
    double bitsPerKey = wholeWords(period, INTERLEAVED.bitsPerKey(BUCKETS, rate));
    return ring(new InterleavedBloomFilter(1, period, bitsPerKey), INTERLEAVED, window, bitsPerKey);
  }

  static WindowFilter guava(long window, double rate) {
    long period = Rotation.period(window, BUCKETS);
    double bitsPerKey = wholeWords(period, BloomModel.CLASSIC.bitsPerKey(BUCKETS, rate));
    return ring(
        new GuavaBucketFilter(1, period, bitsPerKey), BloomModel.CLASSIC, window, bitsPerKey);
  }

  private static WindowFilter ring(
      BucketFilter buckets, BloomModel model, long window, double bitsPerKey) {
    long period = Rotation.period(window, BUCKETS);
    Forecast forecast = model.forecast(BUCKETS, period, Math.round(period * bitsPerKey));
    return new RotatingFilter(new BucketRing(buckets), window, BUCKETS, forecast);
  }

  private static double wholeWords(long keys, double bitsPerKey) {
    return Math.ceil(keys * bitsPerKey / Long.SIZE) * Long.SIZE / keys;
  }

  /**
   * The chance that some random probes all hit set bits, in a word in which random bits were set.
   * Probes may coincide, so it sums over how many distinct bits they pick.
   */
  private static double rateOfWord(int bitsSet, int probes) {
    double[] chanceOfDistinct = new double[probes + 1];
    chanceOfDistinct[0] = 1;
    for (int probe = 0; probe < probes; probe++) {
      for (int distinct = probes; distinct > 0; distinct--) {
        chanceOfDistinct[distinct] =
            (chanceOfDistinct[distinct] * distinct
                    + chanceOfDistinct[distinct - 1] * (Long.SIZE - distinct + 1))
                / Long.SIZE;
      }
      chanceOfDistinct[0] = 0;
    }
    double rate = 0;
    for (int distinct = 1; distinct <= probes; distinct++) {
      rate += chanceOfDistinct[distinct] * chanceAllSet(distinct, bitsSet);
    }
    return rate;
  }

  /** By inclusion and exclusion over the bits that stayed clear. */
  private static double chanceAllSet(int bits, int bitsSet) {
    double chance = 0;
    double ways = 1;
    for (int clear = 0; clear <= bits; clear++) {
      chance += ways * Math.pow(1 - (double) clear / Long.SIZE, bitsSet);
      ways *= -(bits - clear) / (clear + 1.0);
    }
    return chance;
  }

  @Override
  public boolean mightContain(long hash) {
    return buckets.buckets(0, hash) != 0;
  }

  @Override
  public boolean add(long hash, long generation) {
    boolean seen = mightContain(hash);
    buckets.add(0, bucket(generation), hash);
    return seen;
  }

  @Override
  public long touch(long hash) {
    return buckets.touch(buckets.locate(0, hash));
  }

  @Override
  public void drop(long generation) {
    buckets.clear(0, bucket(generation));
  }

  @Override
  public void close() {
    buckets.close();
  }

  private static int bucket(long generation) {
    return (int) generation & (BUCKETS - 1);
  }
}
