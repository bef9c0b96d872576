package dev.allot.cli.jobs;

import java.util.regex.Pattern;

/** Tells the caller's variables that describe this machine, and so would mislead a container. */
final class HostVariables {
  private static final Pattern NAME =
      Pattern.compile(
          ".*PATH|HOME|USER|LOGNAME|HOSTNAME|SHLVL|DISPLAY|LANG|LANGUAGE|container"
              + "|(LC|LD|XDG|DBUS|SSH|CONDA|PYENV|NVIDIA|CUDA|BASH_FUNC)_.*");

  private HostVariables() {}

  static boolean includes(String name, String value) {
    return value.startsWith("/") || NAME.matcher(name).matches();
  }
}
