title: sentlab
author: the sentlab authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, my-work]

execute:
  execute_notebooks: "off"  # the site shows stored outputs; `make notebooks` makes them

parse:
  myst_enable_extensions: [amsmath, attrs_block, colon_fence, deflist, dollarmath, linkify]

sphinx:
  extra_extensions: [sphinx-mathjax-offline]
  local_extensions:
    tools.reference: .
    tools.site: .
  recursive_update: true
  config:
    autodoc_default_options: {members: true, undoc-members: true, member-order: bysource}
    autodoc_inherit_docstrings: false
    autodoc_typehints: none  # a signature reads like a call; the docstrings give types and shapes
    html_context:
      default_mode: auto
    html_css_files: [book.css]
    html_favicon: book/_static/icon.svg
    html_show_search_summary: false  # summaries are fetched, which a page read from disk may not do
    html_static_path: [book/_static]
    html_theme_options:
      navbar_persistent: []  # the sidebar has a search box already
      use_fullscreen_button: false
    myst_heading_anchors: 3
    myst_linkify_fuzzy_links: false  # "setup.py" is a file, not a web address
    nb_code_prompt_hide: Hide the drawing code
    nb_code_prompt_show: Show the drawing code
    toc_object_entries_show_parents: hide
