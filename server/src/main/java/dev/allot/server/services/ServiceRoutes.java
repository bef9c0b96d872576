package dev.allot.server.services;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.format.Document;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.wire.Address;
import dev.allot.api.wire.AddressList;
import dev.allot.api.wire.Scaled;
import dev.allot.core.Refusal;
import dev.allot.core.job.JobSpec;
import dev.allot.core.text.Suggestions;
import dev.allot.core.view.JobView;
import dev.allot.server.access.JobRights;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.jobs.JobRoutes;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import dev.allot.server.services.AssignedPorts.Offer;
import dev.allot.server.store.Store;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Scales services, and says where their tasks listen. */
public final class ServiceRoutes {
  private static final int MAX_BODY_BYTES = 1 << 10;

  /** One group in Prometheus's HTTP service discovery. */
  private record TargetGroup(List<String> targets, Map<String, String> labels) {}

  private final Loop loop;
  private final Jobs jobs;
  private final Services services;
  private final AssignedPorts ports;

  public ServiceRoutes(Loop loop, Store store, Jobs jobs, Services services) {
    this.loop = loop;
    this.jobs = jobs;
    this.services = services;
    ports = new AssignedPorts(store);
  }

  public void addTo(Routes routes) {
    routes.add(Audience.USERS, HandlerType.POST, JobRoutes.JOB + "/scale", this::scale);
    routes.get(Audience.USERS, JobRoutes.JOB + "/addresses", this::findById, "port", "all");
    routes.get(
        Audience.USERS, Routes.API + "/addresses", this::findByName, "name", "user", "port", "all");
    routes.get(Audience.COLLECTORS, Routes.API + "/targets", this::listTargets, "user", "port");
  }

  private void scale(Call call) throws IOException {
    Mapping body = Document.read(call.body(MAX_BODY_BYTES), MAX_BODY_BYTES);
    JobRights.requireOversight(call.caller(), jobs.require(call), "scale");
    int count = body.allowOnly(List.of("count")).require("count").integer(0, JobSpec.MAX_COUNT);
    try {
      call.reply(call.<Scaled>write(loop, batch -> scale(batch, call, count)));
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, body);
    }
  }

  private static Scaled scale(Batch batch, Call call, int count) {
    JobSpec spec =
        batch.scheduler().job(call.id()).map(JobView::spec).orElseThrow(() -> hasEnded(call));
    if (count > spec.count()) {
      JobRights.requireSubmit(call.caller(), spec);
      JobRights.requireRoomToGrow(call.caller(), spec, count, batch.scheduler());
    }
    batch.scheduler().scale(batch.now(), call.id(), count);
    return new Scaled(Long.toString(call.id()), spec.count(), count);
  }

  private void findById(Call call) {
    jobs.require(call);
    long id = call.id();
    Offer offer =
        loop.read(batch -> batch.scheduler().job(id).map(job -> Offer.of(job, batch.scheduler())))
            .orElseThrow(() -> hasEnded(call));
    reply(call, List.of(offer), "job " + id);
  }

  /** A name means something only together with its owner, so nobody can take over another's. */
  private void findByName(Call call) {
    String name = call.text("name");
    if (name == null) {
      throw new InputException("name", 0, "is required");
    }
    String user = requireNonNullElse(call.text("user"), call.caller().name());
    List<Offer> offers = offers(spec -> spec.user().equals(user) && spec.name().equals(name));
    if (offers.isEmpty()) {
      throw new ApiError(
          HttpStatus.NOT_FOUND,
          "name",
          "%s has no unfinished service named %s"
                  .formatted(Texts.printable(user), Texts.quote(name))
              + (call.text("user") == null ? "; for somebody else's, name that user too" : ""));
    }
    reply(call, offers, "service " + Texts.quote(name));
  }

  private void reply(Call call, List<Offer> offers, String subject) {
    String port = call.text("port");
    boolean all = call.flag("all", false);
    List<Address> found =
        offers.stream()
            .flatMap(offer -> ports.addressesOf(offer).stream())
            .filter(address -> port == null || port.equals(address.name()))
            .toList();
    if (found.isEmpty()) {
      List<String> names =
          offers.stream()
              .flatMap(offer -> ports.namesOf(offer.job().id()).stream())
              .distinct()
              .toList();
      if (names.isEmpty()) {
        throw new ApiError(
            HttpStatus.CONFLICT,
            subject + " has no ports; a job asks for them with 'ports: [http]'");
      } else if (port != null && !names.contains(port)) {
        throw new InputException(
            "port",
            0,
            "%s has no port %s; %s"
                .formatted(subject, Texts.quote(port), Suggestions.hint(port, names)));
      }
    }
    call.reply(
        new AddressList(found.stream().filter(address -> all || address.healthy()).toList()));
  }

  /** A sick task is listed too, since that is when its metrics matter most. */
  private void listTargets(Call call) {
    String user = call.text("user");
    String port = requireNonNullElse(call.text("port"), "metrics");
    call.reply(
        offers(spec -> user == null || spec.user().equals(user)).stream()
            .flatMap(
                offer ->
                    ports.addressesOf(offer).stream()
                        .filter(address -> address.name().equals(port))
                        .map(address -> targetOf(offer.job().spec(), address)))
            .toList());
  }

  private static TargetGroup targetOf(JobSpec spec, Address address) {
    return new TargetGroup(
        List.of(address.hostAndPort()),
        Map.of(
            "allot_job", address.job(),
            "allot_service", spec.name(),
            "allot_user", spec.user(),
            "allot_queue", spec.queue(),
            "allot_task", Integer.toString(address.task()),
            "allot_node", address.node(),
            "__meta_allot_healthy", Boolean.toString(address.healthy())));
  }

  private List<Offer> offers(Predicate<JobSpec> wanted) {
    return loop.read(
        batch ->
            services.all(batch.scheduler()).stream()
                .filter(job -> wanted.test(job.spec()))
                .map(job -> Offer.of(job, batch.scheduler()))
                .toList());
  }

  private static ApiError hasEnded(Call call) {
    return new ApiError(HttpStatus.CONFLICT, "job " + call.id() + " has ended");
  }
}
