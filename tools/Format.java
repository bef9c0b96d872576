import com.google.googlejavaformat.java.Main;

/** Runs google-java-format over every source file: "check" reports, "fix" rewrites. */
void main(String[] arguments) throws Exception {
  List<String> options =
      new ArrayList<>(
          arguments[0].equals("fix")
              ? List.of("--replace")
              : List.of("--dry-run", "--set-exit-if-changed"));
  try (Stream<Path> files = Files.walk(Path.of(""))) {
    files
        .map(Path::toString)
        .filter(name -> name.endsWith(".java") && !name.contains("target/"))
        .forEach(options::add);
  }
  PrintWriter out = new PrintWriter(System.err, true);
  int status = new Main(out, out, System.in).format(options.toArray(String[]::new));
  if (status != 0) {
    out.println("To format these files, run: mvn -N validate -Dformat=fix");
  }
  System.exit(status);
}
