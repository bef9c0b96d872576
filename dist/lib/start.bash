# How Allot's JVM is started, from a checkout or from an archive. An installation, $allot_home, has:
#
#   lib/allot-BUILD.jar    Allot's classes, and the name of lib/libraries/all.jar; BUILD hashes both
#   cache/BUILD-JVM/       ahead-of-time caches, if they were recorded for this build and this JVM
#   runtime/               a Java of its own, if it has one
#
# Caches are code. They lie nowhere else, so whoever can change one could have changed the jars.
#
# Tasks inherit the caller's environment, so every variable here starts with allot_: assigning to a
# name that the caller has exported would change it. Shell options are set only in subshells.

allot_fail() {
  echo "allot: $*" >&2
  exit 1
}

# Takes a program's name and some directories. Sets allot_jvm to the first that is a Java 25 with
# that program, and allot_jvm_id to something that differs between any two builds of one.
allot_choose_jvm() {
  local allot_release
  for allot_jvm in "${@:2}"; do
    [[ $allot_jvm && -x $allot_jvm/bin/$1 && -r $allot_jvm/release ]] || continue
    IFS= read -r -d '' allot_release <"$allot_jvm/release"
    allot_release=${allot_release#*JAVA_RUNTIME_VERSION=\"}
    if [[ $allot_release == 25[.+\"-]* ]]; then
      allot_jvm=${allot_jvm%/}
      allot_jvm_id=${allot_jvm##*/}-${allot_release%%\"*}
      return 0
    fi
  done
  return 1
}

# The same, among those of this machine. Asking for javac finds a JDK.
allot_find_jvm() {
  allot_choose_jvm "$1" "${JAVA25_HOME-}" "${JAVA_HOME-}" /usr/lib/jvm/* /usr/java/* /opt/java/* ||
    allot_choose_jvm "$1" ~/.sdkman/candidates/java/* ~/.jdks/* "${CONDA_PREFIX-}/lib/jvm" ||
    allot_choose_jvm "$1" "$(allot_java=$(readlink -f "$(command -v java)") && echo "${allot_java%/bin/java}")" ||
    allot_fail "needs Java 25 ($1): install it ('apt install openjdk-25-jdk-headless', or https://adoptium.net) or point JAVA25_HOME at it"
}

# Sets allot_jar, allot_jvm and allot_caches for the installation.
allot_inspect() {
  local allot_jars=("$allot_home"/lib/*.jar)
  ((${#allot_jars[@]} == 1)) ||
    allot_fail "$allot_home holds several builds; unpack each archive into a directory of its own"
  [[ $allot_home != *:* ]] || allot_fail "Java cannot run from $allot_home, which has a ':' in it"
  allot_jar=${allot_jars[0]}
  if [[ -d $allot_home/runtime ]]; then
    allot_choose_jvm java "$allot_home/runtime" || allot_fail "cannot run $allot_home/runtime/bin/java"
  elif [[ ! ${allot_jvm_id-} ]]; then
    allot_find_jvm java
  fi
  allot_caches=${allot_jar##*[/-]}
  allot_caches=$allot_home/cache/${allot_caches%.jar}-$allot_jvm_id
}

# Sets allot_options, and allot_cache to the name of a cache, for the command with this name.
allot_choose_options() {
  # Cached adapters are machine code for the recording processor, and crash the JVM on another.
  allot_options=(--enable-native-access=ALL-UNNAMED -XX:+UseCompactObjectHeaders -XX:-UsePerfData
    -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:+ExitOnOutOfMemoryError
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching
    -Dpicocli.disable.closures=true '-Dpicocli.converters.excludes=java.sql.*,java.time.*')
  # Allot speaks only English, and libraries' date formats would have the JDK list every locale.
  allot_options+=(-Djava.locale.providers=FALLBACK)
  # The driver would otherwise copy its native code to /tmp at each start, and compare the copy.
  [[ $OSTYPE == linux-gnu ]] && allot_options+=("-Dorg.sqlite.lib.path=$allot_home/lib/native/$HOSTTYPE")
  # A server's or an agent's time is spread thinly over much code, which deep inlining makes far
  # dearer to compile and hardly faster.
  local allot_shallow=(-XX:MaxInlineLevel=4 -XX:FreqInlineSize=50 -XX:InlineSmallCode=500
    -XX:TypeProfileLevel=0 -XX:LoopOptsCount=5)
  case $1 in
    up | demo | agent)
      # Compiling ahead by the training's profiles costs time and memory before the first job.
      allot_cache=server.aot
      allot_options+=(-XX:+UseSerialGC -Xms24m -XX:TrimNativeHeapInterval=5000 -XX:-AOTReplayTraining)
      allot_options+=("${allot_shallow[@]}" -XX:-DoEscapeAnalysis)
      ;;
    server)
      allot_cache=server.aot
      allot_options+=(-XX:+UseG1GC -XX:MaxGCPauseMillis=25 -Xms64m "${allot_shallow[@]}")
      ;;
    sim)
      allot_cache=client.aot
      allot_options+=(-XX:+UseParallelGC)
      ;;
    *)
      # Most commands end before compiled code or generated reflection could repay its making.
      allot_cache=client.aot
      allot_options+=(-XX:+UseSerialGC -Xms64m -XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=10
        -XX:ArchiveRelocationMode=0 -XX:-AOTReplayTraining -Djdk.reflect.useNativeAccessorOnly=true)
      # The exceptions: loops that fill BigDecimal's tables and index the jars at every start.
      allot_options+=(-XX:CompileCommand=quiet
        -XX:CompileCommand=CompileThresholdScaling,{'java.math.BigInteger::*','java.util.zip.*::*'},0.05)
      ;;
  esac
}

# Becomes the JVM that runs this command line.
allot_start() {
  allot_inspect
  allot_choose_options "${1-}"
  # Naming a cache that is not there would turn off the JVM's own as well.
  [[ -r $allot_caches/$allot_cache ]] && allot_options+=("-XX:AOTCache=$allot_caches/$allot_cache")
  allot_options+=("-Dallot.supervisor.cache=$allot_caches/supervisor.aot")
  allot_extra=()
  [[ ${ALLOT_JAVA_OPTS-} ]] && read -r -a allot_extra <<<"$ALLOT_JAVA_OPTS"

  # The JVM decodes arguments by the locale, so it gets a UTF-8 one; tasks get the caller's back.
  allot_options+=("-Dallot.caller.locale=${LC_ALL-}")
  LC_ALL=C.UTF-8 exec "$allot_jvm/bin/java" "${allot_options[@]}" "${allot_extra[@]}" \
    -cp "$allot_jar" dev.allot.cli.Allot "$@"
}

allot_jvm_id=
