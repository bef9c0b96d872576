package dev.allot.server.nodes;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.Refusal;
import dev.allot.core.Scheduler;
import dev.allot.core.job.AttemptId;
import dev.allot.core.resource.Resources;
import dev.allot.core.text.Words;
import dev.allot.core.view.NodeView;
import dev.allot.server.access.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One leader's decisions in {@link dev.allot.api.agent the agent protocol}, made without sockets,
 * SQL or a clock. What agents say waits here until a turn commits it, so a failed turn loses none
 * of it, and nothing is sent before that. Only {@link #linkOf} may be used off the loop.
 */
public final class Fleet<L extends Link> {
  /** Is told when an agent becomes a node's, and when it no longer is. */
  public interface Watcher<L> {
    void joined(String node, L link);

    void left(String node);
  }

  private final String cluster;
  private final long epoch;
  private final Names names;
  private final Silences silences;
  private final Watcher<L> watcher;
  private final Map<String, Member<L>> members = new ConcurrentHashMap<>();
  private final Map<L, Member<L>> membersByLink = new HashMap<>();

  // What waits for a commit.
  private final Map<L, ToServer.Hello> hellos = new LinkedHashMap<>();
  private final Reports reports = new Reports();
  private final Map<String, String> unfit = new LinkedHashMap<>();
  private final Set<Member<L>> ridOfStrays = new LinkedHashSet<>();

  // What the present turn has decided.
  private final Map<String, Member<L>> joining = new LinkedHashMap<>();
  private final Map<L, ToAgent.Refused> refusals = new LinkedHashMap<>();
  private final List<String> removed = new ArrayList<>();

  /** Whether the server was away, and has yet to see which nodes are silent. */
  private boolean needsRollCall = true;

  public Fleet(
      String cluster,
      long epoch,
      Map<String, Binding> bindings,
      Patience patience,
      Watcher<L> watcher) {
    this.cluster = cluster;
    this.epoch = epoch;
    this.watcher = watcher;
    names = new Names(bindings);
    silences = new Silences(patience);
  }

  public @Nullable L linkOf(String node) {
    Member<L> member = members.get(node);
    return member == null ? null : member.link;
  }

  /** Empty unless the agent was welcomed, and no other has taken its place. */
  public Optional<String> nodeOf(L link) {
    return Optional.ofNullable(membersByLink.get(link)).map(member -> member.node);
  }

  /** What keeps a node from being reachable, and what will come of that. */
  public Optional<String> describe(NodeView node, long now) {
    String name = node.spec().name();
    Member<L> member = members.get(name);
    if (node.condition().lost() && node.attempts() > 0) {
      return Optional.of(
          "%s may still run there, and will wait for its return or for 'allot node remove %s'"
              .formatted(Words.count(node.attempts(), "task"), name));
    } else if (member == null) {
      return silences.describe(name, now);
    }
    return member.strays.isEmpty()
        ? Optional.empty()
        : Optional.of("back, and stopping " + Words.count(member.strays.size(), "replaced task"));
  }

  public void greeted(L link, ToServer.Hello hello) {
    if (!link.isClosing()) {
      hellos.put(link, hello);
    }
  }

  public void reported(L link, ToServer.OfAttempt report) {
    // An agent that was not welcomed may have another cluster's attempts, with the same ids.
    Member<L> member = membersByLink.get(link);
    if (member != null) {
      reports.add(member, report);
      if (report instanceof ToServer.Exited
          && member.strays.remove(report.attempt())
          && member.strays.isEmpty()) {
        ridOfStrays.add(member);
      }
    }
  }

  public void foundUnfit(L link, String reason) {
    nodeOf(link).ifPresent(node -> unfit.putIfAbsent(node, reason));
  }

  public void estimated(Scheduler scheduler, L link) {
    Member<L> member = membersByLink.get(link);
    if (member != null) {
      member.show(scheduler);
    }
  }

  public void disconnected(Turn turn, L link) {
    hellos.remove(link);
    Member<L> member = membersByLink.get(link);
    if (member != null) {
      dismiss(member);
      turn.scheduler().setReachable(member.node, false);
      turn.scheduler().node(member.node).ifPresent(node -> miss(node, turn.now()));
    }
  }

  /** Takes an operator's word that a node is dead, as a write of this turn. */
  public void remove(Turn turn, String node) {
    int tasks = turn.scheduler().attemptsOn(node).size();
    if (tasks > 0 && holderOf(node) != null) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          List.of(),
          "node '%1$s' is connected and has %2$s; run 'allot node drain %1$s' first"
              .formatted(node, Words.count(tasks, "task")));
    }
    turn.scheduler().removeNode(turn.now(), node);
    turn.unbind(node);
    silences.end(node);
    removed.add(node);
  }

  public long nextWake() {
    return needsRollCall ? 0 : silences.nextWake();
  }

  public void gather(Turn turn) {
    Scheduler scheduler = turn.scheduler();
    if (needsRollCall) {
      needsRollCall = false;
      silences.startOver(turn.now());
      scheduler.nodeTotals().stream()
          .filter(node -> !members.containsKey(node.spec().name()))
          .forEach(node -> miss(node, turn.now()));
    }
    unfit.forEach((node, reason) -> cordon(turn, node, reason));
    reports.gather(turn);
    ridOfStrays.forEach(member -> member.show(scheduler));
    hellos.forEach((link, hello) -> join(turn, link, hello));
    long newcomers = joining.keySet().stream().filter(node -> !members.containsKey(node)).count();
    for (String node : silences.takeLost(turn.now(), members.size() + (int) newcomers)) {
      scheduler.markLost(turn.now(), node);
    }
  }

  public void committed(Turn turn) {
    joining.forEach((node, member) -> names.bind(node, member.binding));
    Orders orders = new Orders(turn, members::get, names::addressOf);
    turn.events().forEach(orders::follow);
    reports.committed(orders);
    ridOfStrays.forEach(orders::converge);
    joining.values().forEach(member -> welcome(orders, member));
    refusals.forEach(Fleet::hangUp);
    removed.forEach(this::forget);
    orders.flush();
    hellos.clear();
    unfit.clear();
    ridOfStrays.clear();
    endTurn();
  }

  /** {@code suspect} is whether something that an agent said may have broken the turn. */
  public void rolledBack(Scheduler restored, boolean suspect) {
    members.values().forEach(member -> member.show(restored));
    needsRollCall = true;
    endTurn();
    if (suspect) {
      hellos.keySet().forEach(Link::close);
      hellos.clear();
      unfit.clear();
      reports.discard();
    }
  }

  private void endTurn() {
    joining.clear();
    refusals.clear();
    removed.clear();
  }

  private @Nullable Member<L> holderOf(String node) {
    Member<L> newcomer = joining.get(node);
    return newcomer != null ? newcomer : members.get(node);
  }

  /** A node that was cordoned and is empty is expected to be switched off. */
  private void miss(NodeView node, long now) {
    if (!node.condition().lost() && !(node.condition().cordon() != null && node.attempts() == 0)) {
      silences.begin(node.spec().name(), now);
    }
  }

  /** An earlier cordon keeps its reason. */
  private static void cordon(Turn turn, String node, String reason) {
    if (turn.scheduler().node(node).filter(it -> it.condition().cordon() == null).isPresent()) {
      turn.scheduler().cordon(turn.now(), node, AgentInput.shown(reason));
    }
  }

  private void join(Turn turn, L link, ToServer.Hello hello) {
    Scheduler scheduler = turn.scheduler();
    String node = hello.node().name();
    if (hello.cluster() != null && !hello.cluster().equals(cluster)) {
      refusals.put(
          link,
          new ToAgent.Refused(
              "the agent of node '"
                  + node
                  + "' belongs to another cluster; to join this one, give it a new data"
                  + " directory"));
      return;
    }
    Member<L> member = new Member<>(node, link, Binding.of(hello), hello.attempts());
    Optional<String> refusal = names.refusal(scheduler, member, hello, holderOf(node));
    if (refusal.isEmpty()) {
      try {
        admit(turn, member, hello);
        return;
      } catch (Refusal unusable) {
        refusal = Optional.of(unusable.getMessage());
      }
    }
    // A removed node may come back to find its name taken, with tasks that run elsewhere by now.
    List<AttemptId> replaced =
        hello.attempts().stream().filter(attempt -> scheduler.nodeOf(attempt).isEmpty()).toList();
    refusals.put(link, new ToAgent.Refused(refusal.get(), epoch, replaced));
  }

  private void admit(Turn turn, Member<L> member, ToServer.Hello hello) {
    Scheduler scheduler = turn.scheduler();
    String node = member.node;
    Optional<NodeView> before =
        names.claimOf(member) == Caller.Claim.OWN ? scheduler.node(node) : Optional.empty();
    scheduler.joinNode(turn.now(), hello.node());
    Optional.ofNullable(hello.fault())
        .or(() -> before.flatMap(it -> missingGpus(it.spec().resources(), hello)))
        .ifPresent(reason -> cordon(turn, node, reason));
    member.present.stream().filter(it -> !member.has(scheduler, it)).forEach(member.strays::add);
    member.show(scheduler);
    silences.end(node);
    Member<L> earlier = joining.put(node, member);
    if (earlier != null) {
      earlier.link.close();
    }
    if (earlier != null || !member.binding.equals(names.of(node))) {
      turn.bind(node, member.binding);
    }
  }

  private static Optional<String> missingGpus(Resources before, ToServer.Hello hello) {
    long had = before.get(Resources.GPU) / 1000;
    long has = hello.node().resources().get(Resources.GPU) / 1000;
    return has < had
        ? Optional.of("a GPU is missing: the node had " + had + ", and came back with " + has)
        : Optional.empty();
  }

  private void welcome(Orders orders, Member<L> member) {
    // Queued before anyone else can find the link, so that it is the first message.
    orders.send(member.link, new ToAgent.Welcome(cluster, epoch, Protocol.HEARTBEAT_MILLIS));
    Member<L> earlier = members.put(member.node, member);
    if (earlier != null) {
      membersByLink.remove(earlier.link);
      earlier.link.close();
    }
    membersByLink.put(member.link, member);
    watcher.joined(member.node, member.link);
    orders.converge(member);
  }

  private void forget(String node) {
    names.free(node);
    Member<L> member = members.get(node);
    if (member != null) {
      dismiss(member);
      hangUp(member.link, new ToAgent.Removed());
    }
  }

  private void dismiss(Member<L> member) {
    members.remove(member.node);
    membersByLink.remove(member.link);
    ridOfStrays.remove(member);
    watcher.left(member.node);
  }

  private static void hangUp(Link link, ToAgent lastWord) {
    link.add(lastWord);
    link.close();
  }
}
