package dev.allot.cli.imports;

import java.util.Locale;

/** YARN's scheduling policies. */
enum YarnPolicy {
  FAIR,
  DRF,
  FIFO;

  /** A policy is written by its name or by its class. */
  static YarnPolicy read(Element element, Notes notes) {
    String text = Element.trim(element.text());
    return switch (text.substring(text.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "fairsharepolicy" -> FAIR;
      case "dominantresourcefairnesspolicy" -> DRF;
      case "fifopolicy" -> FIFO;
      default -> {
        if (text.contains(".")) {
          notes.leftOut(element, "Allot runs no policy classes, and takes this one as drf");
          yield DRF;
        }
        yield element.read(value -> value.choice(YarnPolicy.class));
      }
    };
  }
}
