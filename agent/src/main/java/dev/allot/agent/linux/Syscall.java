package dev.allot.agent.linux;

/**
 * System calls for {@link Libc#SYSCALL}. The C library has no function for them, or one that does
 * more than is wanted: its calls that change ids act on every thread.
 */
public enum Syscall {
  BPF(321, 280),
  RT_SIGACTION(13, 134),
  SETGROUPS(116, 159),
  SETRESGID(119, 149),
  SETRESUID(117, 147);

  private final int number;

  Syscall(int onX86, int onArm) {
    number = System.getProperty("os.arch").equals("amd64") ? onX86 : onArm;
  }

  public int number() {
    return number;
  }
}
