package dev.allot.agent;

import java.io.IOException;

/** Runs commands with mounts that only they see, and that go when they do. */
final class Mounts {
  private Mounts() {}

  static boolean arePossible() throws InterruptedException {
    try {
      return new ProcessBuilder("unshare", "-rm", "true").start().waitFor() == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  /** The words to put before a command. */
  static String[] wrapper(String mount) {
    return new String[] {"unshare", "-rm", "sh", "-c", mount + " && exec \"$@\"", "sh"};
  }
}
