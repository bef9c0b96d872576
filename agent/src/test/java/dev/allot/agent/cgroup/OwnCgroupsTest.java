package dev.allot.agent.cgroup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OwnCgroupsTest {
  @Test
  void eachControllerIsResolvedWithinThePartThatIsMounted() {
    String memberships =
        """
        5:pids:/elsewhere
        4:memory:/box/1/a:b
        2:cpu,cpuacct:/
        0::/user.slice/x.scope
        """;
    String mounts =
        """
        30 1 0:1 / /c/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct
        31 1 0:2 /box/1 /c/memory rw - cgroup cgroup rw,memory
        32 1 0:3 /box/1 /c/pids rw - cgroup cgroup rw,pids
        33 1 0:4 / /c/the\\040rest rw - cgroup2 cgroup2 rw,nsdelegate
        34 1 0:5 / /tmp rw - tmpfs tmpfs rw
        """;

    assertThat(OwnCgroups.parse(memberships, mounts))
        .containsEntry("cpu", "/c/cpu,cpuacct")
        .containsEntry("cpuacct", "/c/cpu,cpuacct")
        .containsEntry("memory", "/c/memory/a:b")
        .containsEntry(OwnCgroups.UNIFIED, "/c/the rest/user.slice/x.scope")
        .hasSize(4);
  }
}
