"""Text with a button that copies it. Streamlit's own is hidden by the setting that hides tables' exports."""

import streamlit as st

# The script reads the text from the page, so that users' text is never part of it.
BUTTON = """<style>
.copy {{ font: inherit; color: inherit; background: none; cursor: pointer; padding: 0.3rem 0.9rem;
  border: 1px solid rgba(140, 147, 157, 0.5); border-radius: 0.5rem; }}
</style><button class="copy" id="copy-{key}" type="button">{label}</button>
<script>document.getElementById("copy-{key}").onclick = async ({{ target: button }}) => {{
  const code = document.querySelector(".st-key-{key} code");
  try {{
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  }} catch {{  // browsers give the clipboard only to localhost and to HTTPS
    getSelection().selectAllChildren(code);
    button.textContent = "Selected: press Ctrl+C";
  }}
  setTimeout(() => (button.textContent = "{label}"), 3000);
}};</script>"""


def show_to_copy(text: str, key: str, label: str, language: str | None = None) -> None:
    """The `text`, coloured as this `language`, under a button.

    key, label: the block's name and the button's words. Neither may hold users' text.
    """
    with st.container(key=key, gap="xsmall"):
        st.html(BUTTON.format(key=key, label=label), unsafe_allow_javascript=True)
        st.code(text, language, wrap_lines=True)
