package dev.allot.server.ledger;

import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.PreemptionPage;
import dev.allot.core.event.Reason;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Page;
import dev.allot.server.http.Routes;

/** Lists and sums preemptions. */
public final class LedgerRoutes {
  private final Ledger ledger;

  public LedgerRoutes(Ledger ledger) {
    this.ledger = ledger;
  }

  public void addTo(Routes routes) {
    routes.get(
        Audience.USERS,
        Routes.API + "/preemptions",
        this::list,
        "queue",
        "job",
        "reason",
        "since",
        "until",
        "limit",
        "cursor");
    routes.get(
        Audience.USERS,
        Routes.API + "/preemptions/sums",
        call -> call.reply(ledger.sums(filterOf(call))),
        "queue",
        "job",
        "reason",
        "since",
        "until");
  }

  private void list(Call call) {
    Page<Preemption> page = ledger.list(filterOf(call), call.number("cursor"), call.limit());
    call.reply(new PreemptionPage(page.items(), page.next(Preemption::plan)));
  }

  private static Ledger.Filter filterOf(Call call) {
    return new Ledger.Filter(
        call.text("queue"),
        call.number("job"),
        call.choices("reason", Reason.class),
        call.time("since"),
        call.time("until"));
  }
}
