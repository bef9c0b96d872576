# A checkout's builds, which ./allot and 'mvn package' both make. Each is an installation in a
# directory of its own, so no jar or cache ever changes under a running process.

source "$allot_root/dist/lib/start.bash" || exit 1

allot_builds=$allot_root/target/launcher
allot_sources=("$allot_root"/{allot,pom.xml,.mvn,dist,tools} "$allot_root"/*/pom.xml "$allot_root"/*/src/main)

# Holds until this shell ends. Children that might outlive it must close descriptor 9.
allot_lock_builds() {
  mkdir -p "$allot_builds" && exec 9>"$allot_builds/lock" || allot_fail "cannot build in $allot_builds"
  flock --nonblock 9 || { echo "allot: waiting for another build" >&2 && flock 9; } || exit 1
}

# Keeps the current build, which someone may be about to run, and any that a process is running.
allot_prune() {
  for allot_old in "$allot_builds"/build.*; do
    [[ $allot_old -ef $allot_builds/current ]] ||
      grep -qsF -e "${allot_old##*/}/lib" -e "${allot_old##*/}/runtime" /proc/[0-9]*/cmdline ||
      rm -rf "$allot_old"
  done
}

# Sets allot_home to an empty build of the sources as they were at the time $1.
allot_begin() {
  allot_prune
  allot_home=$(mktemp -d "$allot_builds/build.XXXXXXXX") && chmod 755 "$allot_home" &&
    touch -d "$1" "$allot_home/begun" "$allot_home/jdk-$allot_jvm_id"
}

# Fills the build with the start scripts, and the jars that Maven left in the directory $1.
allot_assemble() (
  cp -R "$allot_root"/dist/* "$allot_home" && cd "$allot_home/lib" &&
    "$allot_jvm/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
      -cp "$1/allot.jar:$(<"$1/classpath")" "$allot_root/tools/MergeJars.java" &&
    allot_hash=$(cat allot.jar libraries/* | md5sum) && mv allot.jar "allot-${allot_hash:0:16}.jar"
)

allot_make_current() {
  ln -sfn "${allot_home##*/}" "$allot_builds/next" && mv -T "$allot_builds/next" "$allot_builds/current"
}
