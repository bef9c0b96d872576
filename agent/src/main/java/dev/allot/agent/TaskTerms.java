package dev.allot.agent;

import dev.allot.agent.linux.Account;
import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Membership;
import dev.allot.agent.supervisor.Terms;
import dev.allot.agent.supervisor.Workspace;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.format.Texts;
import dev.allot.core.Millis;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides as whom each task runs, and with which devices. It is for one thread at a time. */
final class TaskTerms {
  /** A burst of launches asks the name service once, yet a change of groups soon counts. */
  private static final long REMEMBER_MILLIS = 10 * Millis.SECOND;

  private final AgentConfig config;
  private final DataDirectory data;
  private final Map<String, Account> accounts = new HashMap<>();
  private long forgetAt;

  TaskTerms(AgentConfig config, DataDirectory data) {
    this.config = config;
    this.data = data;
  }

  static String owner() {
    return System.getProperty("user.name");
  }

  Terms of(ToAgent.Run run, Membership node) {
    ToAgent.Grant grant = run.grant();
    try {
      if (grant.gpus().stream().anyMatch(gpu -> gpu >= config.gpus().offered().size())) {
        throw new IOException("a GPU that it was given is no longer on the node");
      }
      Account account = grant.user().equals(owner()) ? null : find(grant.user());
      if (!grant.root() && (account == null ? Account.isRoot() : account.uid() == 0)) {
        throw new IOException(
            "cannot run as %1$s, which has uid 0: an admin grants that with 'allot user set %1$s --root'"
                .formatted(Texts.printable(grant.user())));
      }
      return new Terms(
          account,
          account == null ? data.workspace() : Workspace.of(config.workDirectory(), node, account),
          grant.revocable(),
          Account.isRoot() ? config.gpus().denied(grant.gpus()) : List.of(),
          "");
    } catch (IOException e) {
      return new Terms(null, data.workspace(), false, List.of(), String.valueOf(e.getMessage()));
    }
  }

  private Account find(String user) throws IOException {
    String name = Texts.printable(user);
    if (!Account.isRoot()) {
      throw new IOException(
          "cannot run as %s: the node's agent is not root, and runs only %s's jobs"
              .formatted(name, owner()));
    }
    if (System.currentTimeMillis() > forgetAt) {
      accounts.clear();
      forgetAt = System.currentTimeMillis() + REMEMBER_MILLIS;
    }
    Account account = accounts.containsKey(user) ? accounts.get(user) : Account.find(user);
    if (account == null) {
      throw new IOException("cannot run as " + name + ": the node has no such account");
    }
    accounts.put(user, account);
    return account;
  }
}
