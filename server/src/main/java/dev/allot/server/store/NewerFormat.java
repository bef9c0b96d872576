package dev.allot.server.store;

/** The store has been migrated past what this release can read. */
public final class NewerFormat extends StoreFailure {
  NewerFormat(long found, int own) {
    super(
        "it has format %d, written by a newer Allot; this one reads format %d"
            .formatted(found, own));
  }
}
