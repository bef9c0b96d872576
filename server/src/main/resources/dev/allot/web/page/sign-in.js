// Asks for a token.
import { useLayoutEffect, useRef } from "preact/hooks";
import { brand, tags } from "common/view.js";
import { signIn } from "page/session.js";

const { button, code, form, h1, input, label, main, p } = tags;

export function SignIn({ refused }) {
  const field = useRef();
  useLayoutEffect(() => {
    document.title = "Sign in · Allot";
    field.current.focus();
  }, []);
  const submit = (event) => {
    event.preventDefault();
    signIn(field.current.value.trim());
  };
  return main(
    form(
      { class: "card sign-in", onSubmit: submit },
      brand(),
      h1("Sign in"),
      p(
        { class: "muted" },
        "Paste your token, or open the link that ",
        code("allot up"),
        " printed. An admin makes you one with ",
        code("allot token create --user NAME"),
        "; the first admin's is in ",
        code("admin.token"),
        " in the server's data directory.",
      ),
      label({ for: "token" }, "Token"),
      input({ ref: field, id: "token", type: "password", autocomplete: "off", required: true }),
      refused &&
        p(
          { class: "problem", role: "alert" },
          `The server did not accept that token: ${refused}. `,
          "A link stops working when its server restarts.",
        ),
      button({ class: "primary" }, "Sign in"),
    ),
  );
}
