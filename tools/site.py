"""A Sphinx extension for what Jupyter Book's settings cannot do."""

import base64
import hashlib
import re
from pathlib import Path

import nbformat
from docutils import nodes

from tools import links, repository
from tools.outputs import alt_text


def keep_links_on_the_site(app, name, source):
    """A stored notebook may link to the repository, but the site must work with no network."""
    if Path(app.env.doc2path(name)).suffix == ".ipynb":
        source[0] = links.relative(source[0], repository.read())


def finish_chapter(app, doctree):
    """Number a chapter as its file is numbered, and give its figures their alt text."""
    path = Path(app.env.doc2path(app.env.docname))
    if path.suffix != ".ipynb":
        return
    title = doctree.next_node(nodes.title)
    if title and (number := re.match(r"\d+", path.name)):
        title.insert(0, nodes.Text(f"{int(number[0])}. "))

    # MyST-NB names a figure's file by its hash, and passes over the alt text stored with it.
    texts = {
        hashlib.sha256(base64.b64decode(output.data["image/png"])).hexdigest(): alt_text(output)
        for cell in nbformat.read(path, as_version=4).cells
        for output in cell.get("outputs", [])
        if alt_text(output)
    }
    for image in doctree.findall(nodes.image):
        if text := texts.get(Path(image["uri"]).stem):
            image["alt"] = text


def add_colab_button(app, doctree):
    """Put a button under a chapter's title. It is plain text, so it needs no network to show."""
    title, home = doctree.next_node(nodes.title), repository.read()
    if home and title and Path(app.env.doc2path(app.env.docname)).suffix == ".ipynb":
        link = nodes.reference(
            "", "Open in Colab", refuri=home.on_colab(f"{app.env.docname}.ipynb")
        )
        title.parent.insert(1, nodes.paragraph("", "", link, classes=["buttons"]))


def add_repository_button(app, config):
    if home := repository.read():
        config.html_theme_options.update(repository_url=home.url, use_repository_button=True)


def drop_thebe(app, page, template, context, doctree):
    """Jupyter Book adds this unused live-code script twice, which is an error in the console."""
    context["script_files"] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes.get('body')}".lower()
    ]


def setup(app):
    app.connect("source-read", keep_links_on_the_site)
    app.connect("doctree-read", finish_chapter, priority=100)  # before titles are collected
    app.connect("doctree-read", add_colab_button)
    app.connect("config-inited", add_repository_button)
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}
