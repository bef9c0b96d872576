package dev.allot.cli.imports;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.format.InputException;
import dev.allot.api.format.QueueFile;
import dev.allot.core.quota.QueueConfig;
import dev.allot.sim.Report;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <maxResources>2048 mb, 2 vcores</maxResources>          | limit: {cpu: 2, memory: 2Gi}     |
          <maxResources>2VCORES,2048MB</maxResources>             | limit: {cpu: 2, memory: 2Gi}     |
          <maxResources>vcores=2, yarn.io/gpu=1</maxResources>    | limit: {cpu: 2, gpu: 1}          |
          <maxResources>vcores=2, fpga=1</maxResources>           | limit: {cpu: 2}                  | 'fpga' is not carried over
          <maxResources>50.0%</maxResources>                      | limit: {cpu: 50%, memory: 50%}   |
          <maxResources>40% memory, 60% cpu</maxResources>        | limit: {cpu: 60%, memory: 40%}   |
          <maxResources>memory-mb=40%,vcores=6%</maxResources>    | limit: {cpu: 6%, memory: 40%}    |
          <maxResources>3000</maxResources>                       | limit: {memory: 3000Mi}          | read as megabytes
          <maxResources>1024 mb, 0 vcores</maxResources>          | limit: {memory: 1Gi}             | 0 vcores is left out
          <maxResources>0 mb, 0 vcores</maxResources>             | limit: {cpu: 0, memory: 0}       | a real limit
          <minResources>1024 mb, 0 vcores</minResources>          | guarantee: {memory: 1Gi}         |
          <minResources>75%</minResources>                        |                                  | percentage minimum as 0
          <weight>3</weight><weight>0.5</weight>                  | weight: 0.5                      | sets it again
          <wieght>3</wieght>                                      |                                  | did you mean <weight>?
          <maxRunningApps>3</maxRunningApps>                      |                                  | <maxRunningApps>: not carried over
          a remark                                                |                                  | stray text 'a remark'
          <allowPreemptionFrom>false</allowPreemptionFrom>        | preemption: {preemptible: false} |
          <minSharePreemptionTimeout>90</minSharePreemptionTimeout> | preemption: {guarantee_timeout: 90s} |
          <fairSharePreemptionThreshold>7</fairSharePreemptionThreshold> | preemption: {fair_share_threshold: 1} | within 0 to 1
          <minResources>4 vcores</minResources><maxResources>2 vcores</maxResources> | guarantee: {cpu: 4}, limit: {cpu: 4} | wins in YARN
          <aclSubmitApps>ann,bob ml,ops</aclSubmitApps>           | access: {submit: [ann, bob, 'group:ml', 'group:ops']} | it binds in Allot
          `<aclSubmitApps> ml</aclSubmitApps>`                    | access: {submit: ['group:ml']}   |
          <aclSubmitApps>ann, bob</aclSubmitApps>                 | access: {submit: [ann, 'group:bob']} | are groups
          <aclSubmitApps> </aclSubmitApps>                        | access: {submit: []}             |
          <aclSubmitApps>everyone,group:ml</aclSubmitApps>        | access: {submit: []}             | gets no access
          <aclAdministerApps>* </aclAdministerApps>               | access: {administer: [everyone]} | cancel any job
          """)
  void aSettingIsCarriedOverOrNoted(String setting, String keys, String note) {
    Conversion conversion = convert("<queue name='a'>\n" + setting + "</queue>");
    assertQueues(conversion, "a: {policy: fair, " + (keys == null ? "" : keys) + "}");
    if (note != null) {
      assertThat(conversion.notes()).anyMatch(it -> it.startsWith("line ") && it.contains(note));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          </queue>                                                            | cannot be read as XML
          <queue name='a'><weight>1,5</weight></queue>                        | '1,5' is not a number
          <queue name='a'><weight>-1</weight></queue>                         | must be from 0
          <queue name='a'><minResources>1,024 mb</minResources></queue>       | is not an amount
          <queue name='a'><minResources>4 gb, 1 vcores</minResources></queue> | is not an amount
          <queue name='a'><schedulingPolicy>dfr</schedulingPolicy></queue>    | did you mean 'drf'?
          <queue name='a'><aclSubmitApps><user>x</user></aclSubmitApps></queue> | must hold a value
          <queue name='a'/><pool name='a'/>                                   | declared twice
          <queue name='a.b'/>                                                 | needs a name without
          <queue name='a b'/>                                                 | is not a queue's path
          <queue name='root'/><queue name='a'/>                               | the only one at the top
          <xi:include href='more.xml'/>                                       | other files are not read
          """)
  void aFaultIsRefusedWithItsLine(String content, String cause) {
    assertThatThrownBy(() -> convert("\n" + content))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("line 2: ")
        .hasMessageContaining(cause);
  }

  @Test
  void nothingOutsideTheFileIsRead(@TempDir Path directory) throws IOException {
    Path weight = Files.writeString(directory.resolve("weight"), "7");
    Path dtd = Files.writeString(directory.resolve("dtd"), "<!ENTITY w '7'>");
    for (String type :
        new String[] {
          "[<!ENTITY w SYSTEM '" + weight.toUri() + "'>]",
          "[<!ENTITY % p SYSTEM '" + dtd.toUri() + "'> %p;]",
          "SYSTEM '" + dtd.toUri() + "'"
        }) {
      String xml =
          "<!DOCTYPE allocations %s><allocations><queue name='a'><weight>&w;</weight></queue></allocations>"
              .formatted(type);
      assertThatThrownBy(() -> Conversion.of(xml.getBytes(UTF_8)))
          .isInstanceOf(InputException.class)
          .hasMessageMatching("(?is)line 1: .*external.*");
    }
  }

  @Test
  void theWayAFileIsSavedChangesNothing() {
    String xml =
        "<allocations>\n<queue name='a'>\n<weight>\n2\n</weight>\n</queue>\n</allocations>";
    Conversion clean = Conversion.of(xml.getBytes(UTF_8));
    assertThat(Conversion.of(("\ufeff" + xml.replace("\n", "\r\n")).getBytes(UTF_8)))
        .isEqualTo(clean);
    assertThat(Conversion.of(xml.getBytes(UTF_16))).isEqualTo(clean);
  }

  @Test
  void aListOfSubmittersTakesInThoseAboveIt() {
    Conversion conversion =
        convert(
            """
            <queue name='root'>
              <aclSubmitApps> ops</aclSubmitApps><aclAdministerApps>ida</aclAdministerApps>
              <queue name='a'><aclSubmitApps>ann</aclSubmitApps><queue name='b'/></queue>
              <queue name='users' type='parent'/>
            </queue>
            """);
    assertThat(config(conversion.queueFile()).root().access())
        .isEqualTo(config("access: {submit: ['group:ops'], administer: [ida]}").root().access());
    assertQueues(
        conversion,
        "a: {access: {submit: [ann, 'group:ops']}}, a/b: {policy: fair}, users: {access: {submit:"
            + " []}}");
  }

  @Test
  void preemptionKeepsYarnsDefaults() {
    assertThat(
            config(
                convert("<fairSharePreemptionTimeout>30</fairSharePreemptionTimeout>").queueFile()))
        .isEqualTo(
            config(
                "preemption: {priority_timeout: never, guarantee_timeout: never,"
                    + " fair_share_timeout: 30s, fair_share_threshold: 0.5}"));
  }

  @Test
  void theNewerNameOfTheDefaultTimeoutWins() {
    Conversion conversion =
        convert(
            "<defaultFairSharePreemptionTimeout>5</defaultFairSharePreemptionTimeout>"
                + "<fairSharePreemptionTimeout>30</fairSharePreemptionTimeout>");
    assertThat(conversion.queueFile()).contains("fair_share_timeout: 5s");
  }

  @Test
  void minimumsThatYarnNeverChecksStillMakeATreeThatRuns() {
    Conversion conversion =
        convert(
            """
            <queue name='p'>
              <maxResources>vcores=6</maxResources>
              <queue name='x'><minResources>vcores=8</minResources></queue>
              <queue name='y'><minResources>vcores=4</minResources></queue>
            </queue>
            <queue name='a'><weight>3</weight></queue>
            <queue name='b'/>
            """);
    assertThat(conversion.notes()).anyMatch(note -> note.contains("scaled down to its own 6 cpu"));
    String cluster =
        """
        nodes: [{name: n, resources: {cpu: 14}}]
        jobs:
          - {name: x, queue: p/x, count: 20, resources: {cpu: 1}}
          - {name: y, queue: p/y, count: 20, resources: {cpu: 1}}
          - {name: a, queue: a, count: 20, resources: {cpu: 1}}
          - {name: b, queue: b, count: 20, resources: {cpu: 1}}
        """;
    assertThat(allocate(conversion, cluster)).isEqualTo(Map.of("x", 4, "y", 2, "a", 6, "b", 2));
  }

  /** The running tasks of each job, once the scheduler has filled the cluster. */
  static Map<String, Integer> allocate(Conversion conversion, String nodesAndJobs) {
    byte[] scenario = (conversion.queueFile() + nodesAndJobs + "until: 10m\n").getBytes(UTF_8);
    return Report.of(Simulation.run(ScenarioFile.read(scenario), Simulation.Observer.NONE))
        .running();
  }

  private static Conversion convert(String content) {
    return Conversion.of(("<allocations>" + content + "</allocations>").getBytes(UTF_8));
  }

  private static QueueConfig config(String yaml) {
    return QueueFile.read(QueueFile.document(yaml.getBytes(UTF_8)));
  }

  private static void assertQueues(Conversion conversion, String entries) {
    assertThat(config(conversion.queueFile()).queues())
        .isEqualTo(config("queues: {" + entries + "}").queues());
  }
}
