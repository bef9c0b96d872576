package dev.allot.agent.supervisor;

import java.util.List;

/**
 * How Podman is to run a task.
 *
 * @param podman the program, with the options that all its commands take
 * @param runtime the program that Podman runs containers with
 * @param environment Podman's own, as NAME=VALUE
 * @param options those of {@code podman run} that the agent decides
 */
public record ContainerPlan(
    List<String> podman,
    String runtime,
    List<String> environment,
    List<String> options,
    String image) {
  static ContainerPlan decode(Decoder in) {
    return new ContainerPlan(in.texts(), in.text(), in.texts(), in.texts(), in.text());
  }

  Encoder encode(Encoder out) {
    return out.texts(podman).text(runtime).texts(environment).texts(options).text(image);
  }

  @Override
  public String toString() {
    return "ContainerPlan[" + image + "]";
  }
}
