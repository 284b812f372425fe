from html import escape


def render(text):
    paragraphs = escape(text).split("\n\n")
    return "".join(f"<p>{each}</p>" for each in paragraphs)
