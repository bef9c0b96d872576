package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.linux.KernelFile;
import dev.allot.api.format.Texts;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A machine's NVIDIA GPUs.
 *
 * @param offered those that tasks may be given; the scheduler names one by its place here
 * @param minors the minor numbers of all the machine's devices
 * @param program the {@code nvidia-smi} that found them
 */
public record Gpus(List<Device> offered, List<Integer> minors, String program) {
  public static final String MODEL_LABEL = "gpu_model";
  public static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
  public static final Gpus NONE = new Gpus(List.of(), List.of(), "");

  /** The driver has so many minor numbers for them. */
  public static final int MOST = 254;

  private static final long PATIENCE_SECONDS = 60;
  private static final Pattern LINE =
      Pattern.compile("(\\d{1,3}), *(GPU-[\\w-]+), *(.+), *\\p{XDigit}*(\\p{XDigit}{4}:[\\w:.]+)");

  /** {@code uuid} and {@code model} are null for one that was only declared. */
  public record Device(int index, int minor, @Nullable String uuid, @Nullable String model) {}

  /**
   * Asks {@code nvidia-smi}; a machine without that program has none.
   *
   * @param visible the agent's own {@value #VISIBLE}, which narrows what it offers
   * @throws IOException with a message for the operator
   */
  public static Gpus discover(String program, @Nullable String visible) throws IOException {
    List<Device> found = new ArrayList<>();
    for (String line : query(program).strip().lines().toList()) {
      Matcher fields = LINE.matcher(line.strip());
      if (!fields.matches()) {
        throw new IOException("nvidia-smi printed an unknown line: " + Texts.printable(line));
      }
      int index = Integer.parseInt(fields.group(1));
      found.add(
          new Device(index, minorOf(fields.group(4), index), fields.group(2), fields.group(3)));
    }
    return new Gpus(
        found.stream().filter(device -> visible == null || isNamed(device, visible)).toList(),
        found.stream().map(Device::minor).toList(),
        program);
  }

  /**
   * The first so many. Where none was discovered they are taken on trust, by their numbers.
   *
   * @throws IOException if fewer were discovered
   */
  public Gpus declared(int count) throws IOException {
    if (minors.isEmpty()) {
      List<Integer> numbers = IntStream.range(0, count).boxed().toList();
      return new Gpus(
          numbers.stream().map(n -> new Device(n, n, null, null)).toList(), numbers, program);
    } else if (count > offered.size()) {
      throw new IOException(count + " GPUs are declared, but the agent finds " + offered.size());
    }
    return new Gpus(offered.subList(0, count), minors, program);
  }

  /** The label's value, such as {@code NVIDIA-L4}, if all are of one known model. */
  public Optional<String> model() {
    return offered.stream().map(Device::model).distinct().count() != 1
        ? Optional.empty()
        : Optional.ofNullable(offered.getFirst().model())
            .map(model -> model.strip().replaceAll("[^\\w.]+", "-"));
  }

  /**
   * The value of {@value #VISIBLE}. CUDA numbers only the devices that it can open, so a number
   * names the right one only while none is denied; a UUID always does.
   */
  String visible(List<Integer> given, boolean othersAreDenied) {
    return given.stream()
        .map(
            place -> {
              Device device = offered.get(place);
              boolean renumbered = othersAreDenied && new File("/dev/nvidiactl").exists();
              int number = renumbered ? given.indexOf(place) : device.index();
              return device.uuid() != null ? device.uuid() : Integer.toString(number);
            })
        .collect(Collectors.joining(","));
  }

  /** Looks again, and says which of those on offer are gone. Declared ones cannot be checked. */
  Optional<String> fault() {
    if (offered.stream().allMatch(device -> device.uuid() == null)) {
      return Optional.empty();
    }
    try {
      var present = discover(program, null).offered().stream().map(Device::uuid).toList();
      return offered.stream()
          .filter(device -> !present.contains(device.uuid()))
          .map(device -> "GPU %d (%s) is missing".formatted(device.index(), device.uuid()))
          .reduce((some, more) -> some + "; " + more);
    } catch (IOException e) {
      return Optional.of("the GPUs cannot be found: " + e.getMessage());
    }
  }

  /** The minor numbers of all the other devices. */
  List<Integer> denied(List<Integer> given) {
    List<Integer> others = new ArrayList<>(minors);
    others.removeAll(given.stream().map(place -> offered.get(place).minor()).toList());
    return others;
  }

  private static String query(String program) throws IOException {
    Process process;
    try {
      process =
          new ProcessBuilder(
                  program, "--query-gpu=index,uuid,name,pci.bus_id", "--format=csv,noheader")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException notInstalled) {
      return "";
    }
    CompletableFuture<String> output =
        CompletableFuture.supplyAsync(
            () -> process.inputReader(UTF_8).lines().collect(Collectors.joining("\n")),
            Thread::startVirtualThread);
    long patience = TimeUnit.SECONDS.toMillis(PATIENCE_SECONDS);
    if (!Futures.completes(CompletableFuture.allOf(output, process.onExit()), patience)) {
      process.destroyForcibly();
      throw new IOException("nvidia-smi did not answer in " + PATIENCE_SECONDS + " seconds");
    } else if (process.exitValue() != 0) {
      throw new IOException("nvidia-smi failed: " + Texts.printable(output.join().strip()));
    }
    return output.join();
  }

  /** The driver numbers its device files in an order of its own. */
  private static int minorOf(String bus, int index) {
    String about =
        KernelFile.read(
            "/proc/driver/nvidia/gpus/" + bus.toLowerCase(Locale.ROOT) + "/information");
    return about.contains("Device Minor:") ? (int) KernelFile.field(about, "Device Minor:") : index;
  }

  private static boolean isNamed(Device device, String visible) {
    return Pattern.compile(",")
        .splitAsStream(visible)
        .map(String::strip)
        .anyMatch(
            name ->
                name.equals(Integer.toString(device.index()))
                    || (name.startsWith("GPU-") && String.valueOf(device.uuid()).startsWith(name)));
  }
}
