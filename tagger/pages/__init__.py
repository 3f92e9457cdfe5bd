"""All HTML: templates, styles, the names of tags, and what builds each page.

Nothing here knows of models or files. The layers above hand it plain data.
"""
