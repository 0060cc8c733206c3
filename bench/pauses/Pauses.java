// The rows of ../pharo/pauses.tsv. It prints the longest time between two readings of the clock, in
// microseconds.
import java.util.Arrays;
import java.util.Map;

public class Pauses {
  record Association(int key, Object[] value) {}

  static long last;
  static long worst;

  static void tick() {
    long now = System.nanoTime();
    worst = Math.max(worst, now - last);
    last = now;
  }

  static void window() {
    byte[][] messages = new byte[200000][];
    last = System.nanoTime();
    for (int i = 1; i <= 1000000; i++) {
      byte[] message = new byte[1024];
      Arrays.fill(message, (byte) i);
      messages[i % 200000] = message;
      tick();
    }
  }

  static void churn() {
    int megabytes = 1000;
    Association[][] rows = new Association[megabytes * 10][1000];
    for (Association[] row : rows) Arrays.setAll(row, j -> new Association(j, new Object[8]));
    long seed = 1;
    last = System.nanoTime();
    for (int i = 0; i < megabytes * 300; i++) {
      seed = seed * 48271 % 2147483647;
      Association[] row = rows[(int) (seed % rows.length)];
      for (int j = 1; j <= 100; j++) {
        row[(int) ((seed + j * 7) % 1000)] = new Association(j, new Object[8]);
      }
      tick();
    }
  }

  public static void main(String[] arguments) {
    Map.<String, Runnable>of("window", Pauses::window, "churn", Pauses::churn)
        .get(arguments[0])
        .run();
    System.out.println(worst / 1000);
  }
}
