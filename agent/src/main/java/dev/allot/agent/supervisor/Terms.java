package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Account;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * As whom a task runs, and what it may touch.
 *
 * @param account null for the agent's own
 * @param deniedGpus minor numbers of devices
 * @param refusal why it may not run at all, or empty
 */
public record Terms(
    @Nullable Account account,
    Workspace workspace,
    boolean revocable,
    List<Integer> deniedGpus,
    String refusal) {
  public Terms refused(String why) {
    return new Terms(account, workspace, revocable, deniedGpus, why);
  }

  static Terms decode(Decoder in) {
    return new Terms(
        in.flag()
            ? new Account(in.text(), in.integer(), in.integer(), in.integers(), in.text())
            : null,
        new Workspace(Path.of(in.text())),
        in.flag(),
        in.integers(),
        in.text());
  }

  Encoder encode(Encoder out) {
    out.flag(account != null);
    if (account != null) {
      out.text(account.name()).number(account.uid()).number(account.gid());
      out.integers(account.groups()).text(account.home());
    }
    return out.text(workspace.root().toString()).flag(revocable).integers(deniedGpus).text(refusal);
  }
}
