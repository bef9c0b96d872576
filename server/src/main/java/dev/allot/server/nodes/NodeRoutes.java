package dev.allot.server.nodes;

import dev.allot.api.wire.NodeList;
import dev.allot.api.wire.NodeStatus;
import dev.allot.core.view.NodeView;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Loop;
import java.util.Comparator;
import java.util.List;

/** Lists the nodes. */
public final class NodeRoutes {
  private final Loop loop;
  private final Agents agents;

  public NodeRoutes(Loop loop, Agents agents) {
    this.loop = loop;
    this.agents = agents;
  }

  public void addTo(Routes routes) {
    routes.get(Routes.API + "/nodes", this::list);
  }

  private void list(Call call) {
    List<NodeView> nodes = loop.read(batch -> batch.scheduler().nodes());
    call.reply(
        new NodeList(
            nodes.stream()
                .map(node -> NodeStatus.of(node, agents.isolation(node.spec().name())))
                .sorted(Comparator.comparing(NodeStatus::name))
                .toList()));
  }
}
