package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.client.Query;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BackupIT {
  @AutoClose private Sandbox box;

  @Test
  void aBackupOfARunningServerRestoresItsJobsAndRepeatsNoId() throws Exception {
    box = new Sandbox();
    String data = box.data().toString();
    Running server = box.server();
    String kept = box.submit("true", "name: kept");
    box.allot("store", "backup", "copy", "--data", data).exits(0);
    String lost = box.submit("true");
    server.signal("KILL").exits(137);
    box.allot("store", "restore", "copy", "--data", data).exits(1);

    box.shell("rm -r '" + data + "'").exits(0);
    box.allot("store", "restore", "copy", "--data", data).exits(0);
    box.server();

    assertThat(box.client().jobs(Query.NONE).jobs())
        .extracting(JobStatus::id)
        .containsExactly(kept);
    assertThat(Long.parseLong(box.submit("true"))).isGreaterThan(Long.parseLong(lost));
  }
}
