package dev.allot.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.lending.Estimator;
import dev.allot.core.lending.Evictions;
import dev.allot.core.resource.Units;
import dev.allot.core.text.Suggestions;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the boundaries between the modules. */
class ArchitectureTest {
  private static final JavaClasses ALLOT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.allot");

  private static final Set<Class<?>> HELPERS_OF_VALUES =
      Set.of(
          Estimator.class,
          Evictions.class,
          Millis.class,
          Refusal.class,
          Suggestions.class,
          Units.class);

  private static final Pattern IMPURE =
      Pattern.compile(
          String.join(
              "|",
              "java\\.lang\\.(Thread\\w*|Runtime|Process\\w*|IO)[.$].*",
              "java\\.lang\\.System\\.(?!arraycopy).*",
              "java\\.lang\\.(Strict)?Math\\.random\\(\\)",
              "java\\.time\\..*\\.(now|system\\w*)\\(.*",
              "java\\.util\\.(concurrent|logging)\\..*",
              "java\\.util\\.(Timer|Date|Calendar|UUID)\\..*",
              "java\\.util\\.(Splittable)?Random\\.<init>\\(\\)",
              "java\\.util\\.random\\.RandomGenerator\\.(getDefault|of)\\(.*",
              "java\\.util\\.Collections\\.shuffle\\(java.util.List\\)",
              ".*\\.parallel\\w*\\(.*"));

  @ParameterizedTest
  @CsvSource({
    "core, core",
    "api, core api",
    "server, core api server",
    "agent, core api agent",
    "sim, core api sim"
  })
  void modulesUseOnlyThoseBelowThem(String module, String allowed) {
    List<String> packages =
        Pattern.compile(" ")
            .splitAsStream(allowed)
            .map(name -> "dev.allot." + name + "..")
            .toList();
    noClasses()
        .that()
        .resideInAPackage("dev.allot." + module + "..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.allot..")
                .and(JavaClass.Predicates.resideOutsideOfPackages(packages.toArray(String[]::new))))
        .allowEmptyShould(true)
        .check(ALLOT);
  }

  @Test
  void theCoreHasNoInputOutputThreadsClockOrUnseededRandomness() {
    classes()
        .that()
        .resideInAPackage("dev.allot.core..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.allot.core..",
            "java.lang..",
            "java.math",
            "java.time",
            "java.util..",
            "org.jspecify..")
        .check(ALLOT);
    DescribedPredicate<JavaAccess<?>> impure =
        describe("is impure", access -> IMPURE.matcher(access.getTarget().getFullName()).matches());
    noClasses()
        .that()
        .resideInAPackage("dev.allot.core..")
        .should()
        .accessTargetWhere(impure)
        .check(ALLOT);
  }

  @Test
  void theApiAndTheAgentUseOnlyTheCoresValueTypes() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.allot.api..", "dev.allot.agent..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.allot.core..")
                .and(describe("is no value type", type -> !isValue(type))))
        .check(ALLOT);
  }

  private static boolean isValue(JavaClass type) {
    return type.isRecord()
        || type.isEnum()
        || type.isInterface()
        || type.getEnclosingClass().filter(JavaClass::isRecord).isPresent()
        || HELPERS_OF_VALUES.stream().anyMatch(type::isEquivalentTo)
        || (type.isArray() && isValue(type.getBaseComponentType()));
  }
}
