package dev.allot.server;

import org.junit.jupiter.api.Nested;

/** The tests with the most SQL, once more. {@code -Dstore=postgres} runs all the others too. */
class OnPostgresTest {
  @Nested
  class Jobs extends JobsTest {
    @Override
    boolean onPostgres() {
      return true;
    }
  }

  @Nested
  class Preemptions extends PreemptionsTest {
    @Override
    boolean onPostgres() {
      return true;
    }
  }

  @Nested
  class Retention extends RetentionTest {
    @Override
    boolean onPostgres() {
      return true;
    }
  }
}
