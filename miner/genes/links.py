"""The public pages of GO terms, KEGG pathways and publications."""

import re

PAGES = {
    r"(GO:[0-9]{7})": "https://amigo.geneontology.org/amigo/term/{}",
    r"path:([a-z]{2,4}[0-9]{5})": "https://www.kegg.jp/pathway/{}",
    r"(?:PATH|path):([0-9]{5})": "https://www.kegg.jp/pathway/map{}",
    r"PMID:([0-9]{1,9})": "https://pubmed.ncbi.nlm.nih.gov/{}/",
}


def item_url(name: str) -> str | None:
    """The page for an item that is exactly such an id. Names come from files, so nothing else gets a link."""
    for pattern, page in PAGES.items():
        if found := re.fullmatch(pattern, name):
            return page.format(found[1])
    return None
